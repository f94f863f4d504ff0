"""The layers that transformers share, as nodes of an ONNX graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]

# Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits. 2 × 255 × 64 still fits.
WEIGHT_LIMIT = 64

FUSED = "com.microsoft"  # onnxruntime's own operators


class Layers:
    """Collects nodes. Each method takes and returns the names of (1, tokens, width) values."""

    epsilon: float
    #: How the names of the layers that are never quantised begin.
    kept_in_float: tuple[str, ...] = ()

    def __init__(self, weights: Mapping[str, Array], *, heads: int, quantise: bool) -> None:
        self.weights = weights
        self.heads = heads
        self.quantise = quantise
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def model(
        self, name: str, given: onnx.ValueInfoProto, result: onnx.ValueInfoProto
    ) -> onnx.ModelProto:
        return helper.make_model(
            helper.make_graph(self.nodes, name, [given], [result], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )

    def linear(self, x: str, name: str, scale: Array | float = 1.0) -> str:
        """``scale * (x @ matrix.T + bias)``, with a quantisation step for each output."""
        matrix, bias = self.affine(name)
        matrix, bias = matrix.T * scale, bias * scale
        if not self.quantise or name.startswith(self.kept_in_float):
            return self.op("Add", self.op("MatMul", x, matrix), bias)
        step = np.maximum(np.abs(matrix).max(axis=0), 1e-20) / WEIGHT_LIMIT
        levels = np.round(matrix / step).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, levels, step, "", bias, domain=FUSED)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.affine(name), epsilon=self.epsilon)

    def tokens(self, x: str, which: Sequence[int] | str) -> str:
        places = which if isinstance(which, str) else np.array(which, np.int64)
        return self.op("Gather", x, places, axis=1)

    def affine(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        """Adds a node, with any arrays among its inputs as constants, and names its output.

        For TopK that is the places, not the values.
        """
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        output = f"{kind}{len(self.nodes)}"
        outputs = [f"{output}values", output] if kind == "TopK" else [output]
        self.nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return output

    def constant(self, array: Array) -> str:
        name = f"constant{len(self.constants)}"
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, name))
        return name
