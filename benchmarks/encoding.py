"""Uses a second on one core: lexshift's encoding against a plain transformers loop, on a usage benchmark.

    python benchmarks/encoding.py nordiachange-1 [ENCODER]
    python benchmarks/encoding.py --memory sotu [ENCODER]

The loop gives the model one whole sentence at a time, as written, and averages the word's pieces in the last
layer. Both start with a loaded model and an empty cache, take turns, and are timed in CPU seconds.
`--memory` encodes ever more uses of the commonest word, and shows the process's peak.
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from common import hardware, show

from lexshift.change.evaluation import spearman
from lexshift.corpus.uses import Uses
from lexshift.datasets.card import load_card
from lexshift.datasets.dataset import Dataset
from lexshift.encoders import weights
from lexshift.encoders.base import unit
from lexshift.models.contextual import Contextual, distance
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.uses.sampling import sample_uses
from lexshift.uses.table import UseTable

TOGETHER = 20  # words


def speed(data: Dataset, model: Contextual) -> None:
    import torch
    from transformers import AutoModel, AutoTokenizer

    folder = weights.folder_of(model.encoder)
    tokeniser, network = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).eval()

    def plain(uses):
        rows = []
        for use in uses:
            inputs = tokeniser(
                use.sentence, return_tensors="pt", return_offsets_mapping=True, truncation=True
            )
            spans = inputs.pop("offset_mapping")[0]
            with torch.inference_mode():
                states = network(**inputs).last_hidden_state[0]
            rows.append(states[(spans[:, 0] < use.end) & (spans[:, 1] > use.start)].mean(0).numpy())
        return unit(np.nan_to_num(np.array(rows)))

    ours = model.table(data.corpus)
    ours.of(data.corpus.uses(0).select(slice(1)))  # loads the model, and encodes the corpus's background
    samples = [sample_uses(data.corpus, data.corpus.find(word), model.uses) for word in data.graded]
    ways = {"plain loop": plain, "lexshift": ours.of}
    seconds, scores = dict.fromkeys(ways, 0.0), {name: [] for name in ways}
    for start in range(0, len(samples), TOGETHER):
        some = samples[start : start + TOGETHER]
        for name, encode in ways.items():
            began = time.process_time()
            vectors = encode(Uses.joined(some))
            seconds[name] += time.process_time() - began
            for uses, rows in zip(some, np.split(vectors, np.cumsum(list(map(len, some)))), strict=False):
                scores[name].append(distance(rows[uses.periods == 0], rows[uses.periods > 0], model.distance))
    show("", "uses a second", "Spearman")
    for name in ways:
        correlation = spearman(np.array(scores[name]), np.array(list(data.graded.values())))
        show(name, sum(map(len, samples)) / seconds[name], correlation)
    show("speed-up", seconds["plain loop"] / seconds["lexshift"])


def memory(data: Dataset, vectors: UseTable) -> None:
    uses = data.corpus.uses(int(data.corpus.counts.sum(axis=0).argmax()))
    show("uses", "peak MB")
    for size in (500, 2_000, 8_000):
        samples = (uses.select(slice(start, start + 100)) for start in range(0, min(size, len(uses)), 100))
        done = sum(len(rows) for _, rows in vectors.of_each(samples))
        show(done, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset")
    parser.add_argument("encoder", nargs="?", default=Contextual.encoder)
    parser.add_argument("--uses", type=int, default=Contextual.uses, help="of each word in each period")
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--layer", type=int, help="a low one makes --memory quick")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OMP_NUM_THREADS="1", LEXSHIFT_DEVICE="cpu", LEXSHIFT_CACHE=folder)
        data, _ = prepared_dataset(Project(Path(folder)), load_card(asked.dataset, None))
        model = Contextual(encoder=asked.encoder, layer=asked.layer, uses=asked.uses)
        show(hardware(), asked.encoder)
        if asked.memory:
            memory(data, model.table(data.corpus))
        else:
            speed(data, model)


if __name__ == "__main__":
    main()
