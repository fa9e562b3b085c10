"""What `lexshift.kernels.word2vec` computes, in plain NumPy."""

import numpy as np

GROUP = 6
SATURATED = 6


def train_batch(inputs, outputs, batch, rates, *, cbow, frozen):
    """Train `inputs`, and `outputs` unless `frozen`, in place on one position after another."""
    for position, rate in enumerate(np.linspace(*rates, len(batch.inputs), endpoint=False)):
        neighbours = [batch.inputs[i] for i in range(*batch.windows[position]) if i != position]
        if cbow:
            mean = inputs[neighbours].mean(axis=0)
            hidden = np.array([mean])
            _train_position(hidden, [0], outputs, batch.outputs[position], rate, frozen)
            np.add.at(inputs, neighbours, hidden[0] - mean)  # each neighbour gets the whole change
        else:
            _train_position(inputs, neighbours, outputs, batch.outputs[position], rate, frozen)


def _train_position(inputs, neighbours, outputs, rows, rate, frozen):
    """`rows[0]` is the word's own output row. The rest are negatives, which all neighbours share."""
    labels = np.arange(len(rows)) == 0
    teaches = labels | (rows != rows[0])
    for start in range(0, len(rows), GROUP):
        group = slice(start, start + GROUP)
        before = outputs[rows[group]]
        scores = inputs[neighbours] @ before.T
        gradients = (labels[group] - 1 / (1 + np.exp(-scores))) * rate
        gradients *= teaches[group] & (np.abs(scores) < SATURATED)
        for neighbour, gradient in zip(neighbours, gradients, strict=True):
            if not frozen:
                np.add.at(outputs, rows[group], np.outer(gradient, inputs[neighbour]))
            inputs[neighbour] += gradient @ before
