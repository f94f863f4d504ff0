"""Merging like patches inside a graph, so that the later blocks have fewer to work on.

It follows Bolya et al., *Token Merging: Your ViT But Faster* (2023). Token 0 is the class token,
which is left alone. ``sizes`` is (1, tokens, 1): how many patches each token stands for, or ""
while that is one for all.
"""

import numpy as np
from onnx import TensorProto

from alcore.encoders.layers import Layers


def merge(graph: Layers, x: str, sizes: str, count: int, left: int) -> tuple[str, str]:
    """The tokens and their sizes, with ``count`` patches brought down to ``left``, at most by half.

    Each odd patch finds its cheapest even one, and those with the cheapest joins move there. The
    cost is Ward's, on directions. A group is its members' mean, stretched to their mean length.
    """
    op, tokens = graph.op, graph.tokens
    sizes = sizes or graph.constant(np.ones((1, count + 1, 1)))
    odd, even = range(1, count + 1, 2), range(2, count + 1, 2)

    def across(values: str) -> str:
        return op("Transpose", values, perm=[0, 2, 1])

    lengths = op("ReduceL2", x, axes=[2])
    directions, inverse = op("Div", x, lengths), op("Reciprocal", sizes)
    cosines = op("MatMul", tokens(directions, odd), across(tokens(directions, even)))
    costs = op(
        "Div",
        op("Sub", np.array(1.0), cosines),
        op("Add", tokens(inverse, odd), across(tokens(inverse, even))),
    )
    least = op("ReduceMin", costs, axes=[0, 2], keepdims=0)
    order = op("TopK", least, np.array([len(odd)], np.int64), largest=0)
    moving = op("Gather", order, np.arange(count - left, dtype=np.int64))
    staying = op("Gather", order, np.arange(count - left, len(odd), dtype=np.int64))
    targets = op("ArgMin", tokens(costs, moving), axis=2, keepdims=0)
    joins = op("Equal", targets, np.arange(len(even), dtype=np.int64)[:, None])
    joins = op("Cast", joins, to=TensorProto.FLOAT)

    def summed(values: str) -> str:
        odds = tokens(values, odd)
        grown = op("Add", tokens(values, even), op("MatMul", joins, tokens(odds, moving)))
        return op("Concat", tokens(values, [0]), grown, tokens(odds, staying), axis=1)

    sums, merged = summed(op("Mul", x, sizes)), summed(sizes)
    length = op("Div", summed(op("Mul", lengths, sizes)), merged)
    return op("Mul", sums, op("Div", length, op("ReduceL2", sums, axes=[2]))), merged


def bias(graph: Layers, sizes: str, count: int) -> str:
    """What to add to attention's scores, so that a token is heard once for each of its patches."""
    row = graph.op("Transpose", graph.op("Log", sizes), perm=[0, 2, 1])
    return graph.op("Expand", row, np.array([1, 1, count + 1, count + 1], np.int64))
