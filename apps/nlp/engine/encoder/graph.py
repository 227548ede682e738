"""Lays a BERT model's weights into an ONNX graph with int8 matrix products and fused attention."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

HEADS, WIDTH = 12, 384
OUTPUT_LAYERS = (3, 6, 9, 12)
FUSED = "com.microsoft"

Array = NDArray[Any]
Rows = tuple[str, str]


class _Graph:
    def __init__(self, tensor: Callable[[str], Array]) -> None:
        self.tensor = tensor
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.step = self.constant(np.array(1 / 127, np.float32))
        self.zero = self.constant(np.array(128, np.uint8))

    def constant(self, array: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def quantise(self, states: str) -> Rows:
        """Bytes and a scale for each word piece.

        ONNX Runtime's own dynamic quantisation shares one scale across the batch, so that a sentence's result
        would depend on its neighbours.
        """
        peak = self.node("ReduceMax", self.node("Abs", states), axes=[-1])
        scaled = self.node("Mul", states, self.node("Reciprocal", peak))
        return self.node("QuantizeLinear", scaled, self.step, self.zero), peak

    def product(self, rows: Rows, name: str) -> str:
        weights = self.tensor(f"{name}.weight").T
        scale = np.abs(weights).max(axis=0) / 127
        quantised = self.constant(np.ascontiguousarray(np.rint(weights / scale).astype(np.int8)))
        inputs = rows[0], quantised, self.step, self.constant(scale), self.zero
        return self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=FUSED), rows[1])

    def norm(self, states: str, name: str, output: str = "") -> str:
        weights = [self.constant(self.tensor(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")]
        return self.node("LayerNormalization", states, *weights, output=output, epsilon=1e-12)

    def close(self, states: str, skip: str, name: str, bias: Array, output: str = "") -> str:
        """A block's last product, its skip connection and its norm. The fused form of these measures slower."""
        projected = self.node("Add", self.product(self.quantise(states), f"{name}.dense"), self.constant(bias))
        return self.norm(self.node("Add", projected, skip), name, output)

    def attention(self, states: str, name: str) -> str:
        rows = self.quantise(states)
        query, key, value = (self.product(rows, f"{name}.self.{part}") for part in ("query", "key", "value"))
        # The keys' bias cancels in the softmax, and the values' passes through it into the next product's.
        query = self.node("Add", query, self.constant(self.tensor(f"{name}.self.query.bias")))
        carried = self.tensor(f"{name}.output.dense.weight").astype(np.float64) @ self.tensor(f"{name}.self.value.bias")
        bias = self.tensor(f"{name}.output.dense.bias") + carried.astype(np.float32)
        attended = self.node("MultiHeadAttention", query, key, value, domain=FUSED, num_heads=HEADS)
        return self.close(attended, states, f"{name}.output", bias)

    def layer(self, states: str, number: int) -> str:
        name = f"encoder.layer.{number - 1}"
        states = self.attention(states, f"{name}.attention")
        hidden = self.product(self.quantise(states), f"{name}.intermediate.dense")
        bias = self.constant(self.tensor(f"{name}.intermediate.dense.bias"))
        hidden = self.node("Gelu", self.node("Add", hidden, bias), domain=FUSED)
        return self.close(hidden, states, f"{name}.output", self.tensor(f"{name}.output.dense.bias"), f"layer{number}")


def build(tensor: Callable[[str], Array]) -> bytes:
    """The serialised graph: summed embeddings of equally long texts in, each piece's states and opinion out."""
    graph = _Graph(tensor)
    states = graph.norm("embeddings", "embeddings")
    for number in range(1, OUTPUT_LAYERS[-1] + 1):
        states = graph.layer(states, number)
    opinion = graph.node(
        "Add", graph.product(graph.quantise(states), "opinion"), graph.constant(tensor("opinion.bias"))
    )
    graph.node("Gelu", opinion, output="opinion", domain=FUSED)

    def port(name: str) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "pieces", WIDTH])

    outputs = [port(f"layer{number}") for number in OUTPUT_LAYERS] + [port("opinion")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [port("embeddings")], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=9,
    )
    return model.SerializeToString()
