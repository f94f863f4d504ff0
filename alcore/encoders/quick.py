"""DINOv2's graph with less to do: fewer patches at the start, and like ones merged on the way.

It is made from the full graph, so a machine that has that one needs no download. Its vector is the
class token before the last MLP, plus the final patches' standard deviation. That teaches labels
better than the final class token does, which makes up for the patches that are lost.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

from alcore.encoders import merging
from alcore.encoders.graph import bicubic
from alcore.encoders.rewriting import Rewriter

SPREAD = 2.0  # the weight of the standard deviation


def build(full: onnx.ModelProto, patches: Sequence[int]) -> onnx.ModelProto:
    """``patches`` is how many each block leaves. The first is a square, and sets the side."""
    graph = _Quick(patches)
    final = graph.tokens(graph.copy(full), range(1, patches[-1] + 1))
    centred = graph.op("Sub", final, graph.op("ReduceMean", final, axes=[1]))
    weight = np.array(SPREAD / math.sqrt(patches[-1]))
    spread = graph.op("Mul", graph.op("ReduceL2", centred, axes=[1]), weight)
    vector = graph.op("Add", graph.last_norm(graph.tokens(graph.attended, [0])), spread)
    return graph.model(
        "quick dinov2",
        helper.make_tensor_value_info("pixels", TensorProto.UINT8, [graph.side, graph.side, 3]),
        helper.make_tensor_value_info(vector, TensorProto.FLOAT, [1, 1, None]),
    )


class _Quick(Rewriter):
    side: int
    #: The tokens after the latest attention, and what applies the latest layer norm.
    attended: str
    last_norm: Callable[[str], str]

    def __init__(self, patches: Sequence[int]) -> None:
        super().__init__()
        self._left, self._count, self._sizes = iter(patches), patches[0], ""
        self._grid, self._attending = math.isqrt(patches[0]), False

    def step(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        grid, (x, *others) = self._grid, inputs
        match kind, others:
            case "Reshape", [shape] if len(shape) == 4:  # the picture, cut into patches
                self.side = grid * int(shape[1])
                others = [np.array([grid, shape[1], grid, shape[3]], np.int64)]
            case "Reshape", _:
                others = [np.array([1, grid * grid, -1], np.int64)]
            case "Add", [np.ndarray(ndim=2) as positions]:
                resize = bicubic(math.isqrt(len(positions)), grid)
                others = [np.kron(resize, resize) @ positions]
            case "MultiHeadAttention", _:
                self._attending = True
                if self._sizes:
                    others += ["", "", merging.bias(self, self._sizes, self._count)]
            case "Add", [str()] if self._attending:  # the attention joins the tokens
                self._attending, self.attended = False, self.op(kind, *inputs)
                return self._merged(self.attended)
            case "Gelu", _:
                kind = "FastGelu"
            case "Gather", _:  # the last block would drop the patches
                return str(x)
            case "LayerNormalization", _:
                self.last_norm = lambda tokens: self.op(kind, tokens, *others, **attributes)
        return self.op(kind, x, *others, **attributes)

    def _merged(self, x: str) -> str:
        if (left := next(self._left)) < self._count:
            x, self._sizes = merging.merge(self, x, self._sizes, self._count, left)
            self._count = left
        return x
