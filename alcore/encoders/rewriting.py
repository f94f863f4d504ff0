"""Making one graph from another, node by node."""

from typing import Any

import onnx
from onnx import helper, numpy_helper

from alcore.encoders.layers import Array, Layers


class Rewriter(Layers):
    """Copies a graph that `Layers` built. A subclass says in `step` what becomes of each node."""

    def __init__(self) -> None:
        super().__init__({}, heads=0, quantise=False)

    def step(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Takes what `op` takes, and names the value that stands for the node's output."""
        return self.op(kind, *inputs, **attributes)

    def copy(self, model: onnx.ModelProto) -> str:
        """Names the new graph's counterpart of the model's output."""
        values: dict[str, str | Array] = {
            tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer
        }
        for node in model.graph.node:
            inputs = [values.get(name, name) for name in node.input]
            given = {one.name: helper.get_attribute_value(one) for one in node.attribute}
            values[node.output[-1]] = self.step(node.op_type, *inputs, domain=node.domain, **given)
        return str(values[model.graph.output[0].name])
