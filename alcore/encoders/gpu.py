"""A built model on a GPU, giving the vectors that it gives on the processor.

GPUs lack the operator that multiplies in int8. Plain float weights would give slightly other
vectors, which could not be mixed with a project's own. So the same rounding is done in float32,
which holds these small integers exactly.
"""

import threading
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from alcore.encoders.rewriting import Rewriter

AGREEMENT = 0.98  # the least cosine to the processor's vector


class Session:
    """As much of onnxruntime's as the encoders use. DirectML takes one call at a time."""

    def __init__(self, model: Path, options: Any, provider: tuple[str, dict[str, str]]) -> None:
        options.enable_mem_pattern = False  # which DirectML lacks too
        self._lock = threading.Lock()
        self._session = onnxruntime.InferenceSession(
            in_floats(onnx.load(model)).SerializeToString(), options, providers=[provider]
        )
        if provider[0] not in self._session.get_providers():  # it falls back by itself
            raise RuntimeError(f"{provider[0]} did not start.")
        self.get_inputs = self._session.get_inputs
        self.get_modelmeta = self._session.get_modelmeta

    def run(self, outputs: None, inputs: dict[str, Any]) -> Any:
        with self._lock:
            return self._session.run(outputs, inputs)

    def agrees_with(self, processor: Any) -> bool:
        (given,) = processor.get_inputs()
        shape = [side if isinstance(side, int) else 32 for side in given.shape]
        kind = np.uint8 if "uint8" in given.type else np.int64
        probe = {given.name: (np.indices(shape).sum(axis=0) // 2).astype(kind)}
        one, other = (session.run(None, probe)[0].ravel() for session in (self, processor))
        return bool(one @ other >= AGREEMENT * np.linalg.norm(one) * np.linalg.norm(other) > 0)


def in_floats(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = _Floats()
    result = onnx.ValueInfoProto(name=graph.copy(model))
    result.type.CopyFrom(model.graph.output[0].type)
    floats = graph.model(model.graph.name, model.graph.input[0], result)
    floats.metadata_props.extend(model.metadata_props)
    return floats


class _Floats(Rewriter):
    def step(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        if kind == "DynamicQuantizeMatMul":
            return self.rounded_product(*inputs)
        return self.op(kind, *inputs, **attributes)

    def rounded_product(self, x: str, levels: Any, step: Any, _: str, bias: Any) -> str:
        """`x` is rounded to 256 levels that span its range and include 0."""
        op, zero, top = self.op, np.array(0.0), np.array(255.0)
        low = op("Min", op("ReduceMin", x, keepdims=0), zero)
        high = op("Max", op("ReduceMax", x, keepdims=0), zero)
        scale = op("Max", op("Div", op("Sub", high, low), top), np.array(1e-30))
        least = op("Round", op("Div", low, scale))
        whole = op("Min", op("Round", op("Div", x, scale)), op("Add", least, top))
        product = op("MatMul", whole, levels.astype(np.float32))
        return op("Add", op("Mul", product, op("Mul", scale, step)), bias)
