"""Write a BERT's layers as a graph for ONNX Runtime, from weights that have the names of transformers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lexshift.encoders.base import Vectors
from lexshift.encoders.families import DISTANCES

_FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_OPSETS, _IR_VERSION = {"": 17, _FUSED: 1}, 8
# Without VNNI, a processor adds two products in 16 bits, which larger weights could overflow.
_LARGEST_WEIGHT = 64
_LEAST_GELU = 0.17


def bert_graph(
    config: Mapping[str, Any], weights: Mapping[str, Vectors], depth: int, context_depth: int, quantised: bool
) -> bytes:
    """The graph from embedded pieces, through `depth` layers, to the head's output for the wanted ones.

    All pieces pass the first `context_depth` layers. Above those only the wanted ones go on, and attend to
    their windows as they were left there. That saves work, but a tuning must have been made for that depth.

    The input `embedded` has the shape (windows, pieces, dimensions). All windows have one length, so that
    nothing is masked. `wanted` counts through the pieces of all windows. `queries` has a row for each window,
    with the places in `wanted` of its own pieces and then any others. `answers` counts through that table,
    and gives each wanted piece its cell.
    """
    graph, size = _Graph(config, weights, quantised), config["hidden_size"]
    names = [f"encoder.layer.{layer}" for layer in range(depth)]
    states = graph.normalised("embedded", "embeddings")
    for name in names[:context_depth]:
        states = graph.passed_on(graph.attended(states, states, name), states, name)
    context, states = states, graph.rows(states, "wanted")
    for name in names[context_depth:]:
        states = graph.passed_on(graph.attended(states, context, name), states, name)
    output = graph.add("Add", graph.product(states, "head"), graph.constant(weights["head.bias"]))
    shapes: dict[str, list[Any]] = {"wanted": ["words"], "queries": ["windows", "most"], "answers": ["words"]}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, own) for name, own in shapes.items()]
    shapes = {"embedded": ["windows", "pieces", size]}
    if DISTANCES in weights:
        shapes["distances"] = [1, "heads", "pieces", "pieces"]
        shapes["distances of queries"] = ["windows", "heads", "most", "pieces"]
    inputs += [helper.make_tensor_value_info(name, TensorProto.FLOAT, own) for name, own in shapes.items()]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid(*opset) for opset in _OPSETS.items()],
        ir_version=_IR_VERSION,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Vectors], quantised: bool) -> None:
        self._config, self._weights, self._is_quantised = config, weights, quantised
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._rounded: dict[str, tuple[str, str]] = {}

    def rows(self, states: str, indices: str) -> str:
        """The states of the pieces that `indices` names, counting through all windows."""
        shape = self.constant(np.array([-1, self._config["hidden_size"]], np.int64))
        return self.add("Gather", self.add("Reshape", states, shape), indices)

    def product(self, states: str, name: str) -> str:
        return self.add("MatMul", states, self.constant(self._weights[f"{name}.weight"].T))

    def quick_product(self, states: str, name: str, *, is_signed: bool = True) -> str:
        """The states times this matrix, in eight bits where those are quicker.

        Each row of the states has a scale of its own, so that no vector depends on its batch. States that
        are not signed are GELU's, which lie no further below zero than `_LEAST_GELU`.
        """
        if not self._is_quantised:
            return self.product(states, name)
        step, middle = self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))
        if states not in self._rounded:
            largest = self.add("ReduceMax", self.add("Abs", states) if is_signed else states, axes=[-1])
            least = self.constant(np.array(1e-12 if is_signed else _LEAST_GELU, np.float32))
            scaled = self.add(
                "Mul", states, self.add("Reciprocal", scales := self.add("Max", largest, least))
            )
            self._rounded[states] = self.add("QuantizeLinear", scaled, step, middle), scales
        (whole, scales), matrix = self._rounded[states], self._weights[f"{name}.weight"].T
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        rounded = self.constant(np.rint(matrix / steps).astype(np.int8))
        inputs = whole, rounded, step, self.constant(steps), middle
        return self.add("Mul", self.add("MatMulIntegerToFloat", *inputs, domain=_FUSED), scales)

    def normalised(self, states: str, name: str) -> str:
        parts = (self.constant(self._weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        return self.add("LayerNormalization", states, *parts, epsilon=self._config["layer_norm_eps"])

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}-{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], output, **attributes))
        return output

    def constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, name := f"constant-{len(self.constants)}"))
        return name

    def attended(self, states: str, context: str, name: str) -> str:
        """What the states take from the context. They are the context itself, or the wanted pieces."""
        names = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        biases = self.constant(np.concatenate([self._weights[f"{own}.bias"] for own in names]))
        queries, *others = map(self.quick_product, (states, context, context), names)
        if is_some := states != context:
            queries = self.add("Gather", queries, "queries")
        distances = "distances of queries" if is_some else "distances"
        more = ("", distances) if DISTANCES in self._weights else ()  # the input between them is a mask
        inputs, heads = (queries, *others, biases, *more), self._config["num_attention_heads"]
        attended = self.add("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=heads)
        return self.rows(attended, "answers") if is_some else attended

    def passed_on(self, attended: str, states: str, name: str) -> str:
        """The part of a layer that follows attention."""
        change = self.quick_product(attended, f"{name}.attention.output.dense")
        states = self._added(change, states, f"{name}.attention.output")
        wide = self.quick_product(states, f"{name}.intermediate.dense")
        bias = self.constant(self._weights[f"{name}.intermediate.dense.bias"])
        wide = self.add("BiasGelu", wide, bias, domain=_FUSED)
        change = self.quick_product(wide, f"{name}.output.dense", is_signed=False)
        return self._added(change, states, f"{name}.output")

    def _added(self, change: str, states: str, name: str) -> str:
        bias = self.constant(self._weights[f"{name}.dense.bias"])
        return self.normalised(self.add("Add", self.add("Add", change, bias), states), name)
