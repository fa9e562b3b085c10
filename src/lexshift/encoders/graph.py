"""Write a BERT's layers as a graph for ONNX Runtime, from weights that have the names of transformers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lexshift.encoders.base import Vectors
from lexshift.encoders.families import DISTANCES
from lexshift.encoders.tuning import OWN

_FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_OPSETS, _IR_VERSION = {"": 17, _FUSED: 1}, 8


def bert_graph(
    config: Mapping[str, Any], weights: Mapping[str, Vectors], read: Sequence[int], word_layers: int
) -> bytes:
    """The graph from embedded pieces to the head's output for the wanted ones.

    Its input `embedded` has the shape (windows, pieces, dimensions). All windows have one length, so that
    nothing is padded or masked. `wanted` counts through the pieces of all windows. The head is a linear map
    of a piece's states after each of the layers that are `read`, where 0 is the embeddings.

    The wanted pieces pass the top `word_layers` by themselves, and attend to their windows as the layer below
    has them. Nothing attends to the last layer's output, so the other pieces never pass that.
    """
    graph, size, depth = _Graph(config, weights), config["hidden_size"], max(read)
    scale, shift = graph.normalisation("embeddings")
    states = graph.add("LayerNormalization", "embedded", scale, shift, epsilon=config["layer_norm_eps"])
    words = [graph.wanted(states)]
    for layer in range(depth):
        name = f"encoder.layer.{layer}"
        keys, values = (graph.product(states, f"{name}.attention.self.{part}") for part in ("key", "value"))
        if layer < depth - 1:
            states = graph.layer(states, keys, values, name)
        is_alone = layer >= depth - word_layers
        words.append(graph.word_layer(words[-1], keys, values, name) if is_alone else graph.wanted(states))
    mapped = graph.product(graph.add("Concat", *(words[layer] for layer in read), axis=2), "head")
    output = graph.add("Add", mapped, graph.constant(weights["head.bias"]))
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["windows", "pieces", size]),
        helper.make_tensor_value_info("wanted", TensorProto.INT64, ["words"]),
    ]
    if DISTANCES in weights:
        inputs.append(
            helper.make_tensor_value_info("distances", TensorProto.FLOAT, [1, "heads", "pieces", "pieces"])
        )
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid(*opset) for opset in _OPSETS.items()],
        ir_version=_IR_VERSION,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Vectors]) -> None:
        self._config, self._weights = config, weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def layer(self, states: str, keys: str, values: str, name: str) -> str:
        queries = self.product(states, f"{name}.attention.self.query")
        return self._passed_on(self._attended(queries, keys, values, name), states, name)

    def word_layer(self, words: str, keys: str, values: str, name: str) -> str:
        queries = self._reshaped(self.product(words, f"{OWN}{name}.attention.self.query"), -1)
        # Attention takes a query for every piece. The keys fill the places whose answers nobody reads.
        places = self.add("Unsqueeze", "wanted", self.constant(np.array([1], np.int64)))
        spread = self.add("ScatterND", self._reshaped(keys, -1), places, queries)
        attended = self._attended(self.add("Reshape", spread, self.add("Shape", keys)), keys, values, name)
        return self._passed_on(self.wanted(attended), words, OWN + name)

    def wanted(self, states: str) -> str:
        """The wanted pieces' states, as if they were one window."""
        return self._reshaped(self.add("Gather", self._reshaped(states, -1), "wanted"), 1, -1)

    def product(self, states: str, name: str) -> str:
        return self.add("MatMul", states, self.constant(self._weight(f"{name}.weight").T))

    def normalisation(self, name: str) -> list[str]:
        return [self.constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")]

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}-{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], output, **attributes))
        return output

    def constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, name := f"constant-{len(self.constants)}"))
        return name

    def _weight(self, name: str) -> Vectors:
        return self._weights[name if name in self._weights else name.removeprefix(OWN)]

    def _attended(self, queries: str, keys: str, values: str, name: str) -> str:
        parts = [self._weight(f"{name}.attention.self.{part}.bias") for part in ("query", "key", "value")]
        biases, heads = self.constant(np.concatenate(parts)), self._config["num_attention_heads"]
        more = ("", "distances") if DISTANCES in self._weights else ()  # the input between them is a mask
        return self.add(
            "MultiHeadAttention", queries, keys, values, biases, *more, domain=_FUSED, num_heads=heads
        )

    def _passed_on(self, attended: str, states: str, name: str) -> str:
        """The part of a layer that follows attention."""
        states = self._added(attended, states, f"{name}.attention.output")
        wide = self.product(states, f"{name}.intermediate.dense")
        bias = self.constant(self._weight(f"{name}.intermediate.dense.bias"))
        return self._added(self.add("BiasGelu", wide, bias, domain=_FUSED), states, f"{name}.output")

    def _added(self, change: str, states: str, name: str) -> str:
        """The normalised sum of the states and a linear map of their change."""
        inputs = self.product(change, f"{name}.dense"), states, *self.normalisation(name)
        bias, epsilon = self.constant(self._weight(f"{name}.dense.bias")), self._config["layer_norm_eps"]
        return self.add("SkipLayerNormalization", *inputs, bias, domain=_FUSED, epsilon=epsilon)

    def _reshaped(self, states: str, *shape: int) -> str:
        return self.add(
            "Reshape", states, self.constant(np.array([*shape, self._config["hidden_size"]], np.int64))
        )
