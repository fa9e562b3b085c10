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


def bert_graph(
    config: Mapping[str, Any], weights: Mapping[str, Vectors], depth: int, quantised: bool
) -> bytes:
    """The graph from embedded pieces, through `depth` layers, to the head's output for the wanted ones.

    Its input `embedded` has the shape (windows, pieces, dimensions). All windows have one length, so that
    nothing is padded or masked. `wanted` counts through the pieces of all windows. Nothing attends to the
    last layer's output, so only the wanted pieces pass that.
    """
    graph, size = _Graph(config, weights, quantised), config["hidden_size"]
    scale, shift = graph.normalisation("embeddings")
    states = graph.add("LayerNormalization", "embedded", scale, shift, epsilon=config["layer_norm_eps"])
    for layer in range(depth):
        name = f"encoder.layer.{layer}"
        attended = graph.attended(states, name)
        if layer == depth - 1:
            states, attended = graph.wanted(states), graph.wanted(attended)
        states = graph.passed_on(attended, states, name)
    output = graph.add("Add", graph.product(states, "head"), graph.constant(weights["head.bias"]))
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

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Vectors], quantised: bool) -> None:
        self._config, self._weights, self._is_quantised = config, weights, quantised
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def wanted(self, states: str) -> str:
        """The wanted pieces' states, as if they were one window."""
        return self._reshaped(self.add("Gather", self._reshaped(states, -1), "wanted"), 1, -1)

    def product(self, states: str, name: str) -> str:
        return self.add("MatMul", states, self.constant(self._weights[f"{name}.weight"].T))

    def products(self, states: str, *names: str) -> list[str]:
        """The states times each of these matrices, in eight bits where those are quicker.

        Each row of the states has a scale of its own, so that no vector depends on its batch.
        """
        if not self._is_quantised:
            return [self.product(states, name) for name in names]
        largest = self.add("ReduceMax", self.add("Abs", states), axes=[-1])
        scales = self.add("Max", largest, self.constant(np.array(1e-12, np.float32)))
        step, middle = self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))
        whole, outputs = self.add("QuantizeLinear", self.add("Div", states, scales), step, middle), []
        for matrix in (self._weights[f"{name}.weight"].T for name in names):
            steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
            rounded = self.constant(np.rint(matrix / steps).astype(np.int8))
            inputs = whole, rounded, step, self.constant(steps), middle
            outputs.append(self.add("Mul", self.add("MatMulIntegerToFloat", *inputs, domain=_FUSED), scales))
        return outputs

    def normalisation(self, name: str) -> list[str]:
        return [self.constant(self._weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}-{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], output, **attributes))
        return output

    def constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, name := f"constant-{len(self.constants)}"))
        return name

    def attended(self, states: str, name: str) -> str:
        names = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        biases = self.constant(np.concatenate([self._weights[f"{own}.bias"] for own in names]))
        inputs, heads = self.products(states, *names), self._config["num_attention_heads"]
        more = ("", "distances") if DISTANCES in self._weights else ()  # the input between them is a mask
        return self.add("MultiHeadAttention", *inputs, biases, *more, domain=_FUSED, num_heads=heads)

    def passed_on(self, attended: str, states: str, name: str) -> str:
        """The part of a layer that follows attention."""
        states = self._added(attended, states, f"{name}.attention.output")
        [wide] = self.products(states, f"{name}.intermediate.dense")
        bias = self.constant(self._weights[f"{name}.intermediate.dense.bias"])
        return self._added(self.add("BiasGelu", wide, bias, domain=_FUSED), states, f"{name}.output")

    def _added(self, change: str, states: str, name: str) -> str:
        """The normalised sum of the states and a linear map of their change."""
        inputs = *self.products(change, f"{name}.dense"), states, *self.normalisation(name)
        bias, epsilon = self.constant(self._weights[f"{name}.dense.bias"]), self._config["layer_norm_eps"]
        return self.add("SkipLayerNormalization", *inputs, bias, domain=_FUSED, epsilon=epsilon)

    def _reshaped(self, states: str, *shape: int) -> str:
        return self.add(
            "Reshape", states, self.constant(np.array([*shape, self._config["hidden_size"]], np.int64))
        )
