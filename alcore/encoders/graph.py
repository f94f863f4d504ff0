"""DINOv2's forward pass as an ONNX graph, built from the published weights.

The graph takes ``pixels``, (side, side, 3) of uint8, and gives the final class token. Whatever is
linear and constant is folded into the neighbouring weights: the normalisation of the pixels, the
resized position embeddings and the layer scales.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper

from alcore.encoders.layers import FUSED, Array, Layers

PIXEL_MEAN = np.array([0.485, 0.456, 0.406])
PIXEL_DEVIATION = np.array([0.229, 0.224, 0.225])

# Quantising these two layers as well takes a drawing's cosine to float32 from 0.99 to 0.94.
KEPT_IN_FLOAT = "encoder.layer.0.mlp."


def build(
    weights: Mapping[str, Array], *, side: int, heads: int, quantise: bool = True
) -> onnx.ModelProto:
    """The graph for ``weights``, which are named as in transformers' ``Dinov2Model``."""
    graph = _Graph(weights, heads=heads, quantise=quantise)
    blocks = sum(name.endswith(".norm1.weight") for name in weights)
    tokens = graph.embed("pixels", side)
    for index in range(blocks):
        tokens = graph.block(tokens, f"encoder.layer.{index}", class_only=index == blocks - 1)
    vector = graph.norm(tokens, "layernorm")
    return graph.model(
        "dinov2",
        helper.make_tensor_value_info("pixels", TensorProto.UINT8, [side, side, 3]),
        helper.make_tensor_value_info(vector, TensorProto.FLOAT, [1, None, None]),
    )


def bicubic(old: int, new: int) -> Array:
    """The (new, old) matrix that resamples one axis as torch's bicubic ``interpolate`` does."""
    a = -0.75
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    taps = np.floor(centres).astype(int)[:, None] + np.arange(-1, 3)
    d = np.abs(centres[:, None] - taps)
    kernel = np.where(d <= 1, ((a + 2) * d - (a + 3)) * d**2 + 1, (((d - 5) * d + 8) * d - 4) * a)
    matrix = np.zeros((new, old))
    np.add.at(matrix, (np.arange(new)[:, None], taps.clip(0, old - 1)), kernel)
    return matrix


class _Graph(Layers):
    epsilon = 1e-6
    kept_in_float = (KEPT_IN_FLOAT,)

    def embed(self, pixels: str, side: int) -> str:
        """The class token, then a token for each patch, each with its position added."""
        kernel, bias = self.affine("embeddings.patch_embeddings.projection")
        width, _, patch, _ = kernel.shape
        grid = side // patch
        kernel = kernel.transpose(0, 2, 3, 1) / PIXEL_DEVIATION
        bias = bias - (kernel * PIXEL_MEAN).sum(axis=(1, 2, 3))

        positions = self.weights["embeddings.position_embeddings"][0]
        trained = round((len(positions) - 1) ** 0.5)
        resize = bicubic(trained, grid)
        places = np.kron(resize, resize) @ positions[1:]

        x = self.op("Reshape", pixels, np.array([grid, patch, grid, patch * 3], np.int64))
        x = self.op("Cast", self.op("Transpose", x, perm=[0, 2, 1, 3]), to=TensorProto.FLOAT)
        x = self.op("Reshape", x, np.array([1, grid * grid, -1], np.int64))
        x = self.op("Add", self.op("MatMul", x, kernel.reshape(width, -1).T / 255), places + bias)
        return self.op("Concat", self.weights["embeddings.cls_token"] + positions[0], x, axis=1)

    def block(self, x: str, name: str, *, class_only: bool) -> str:
        """One transformer block. With ``class_only``, the patches are read but not updated."""
        normed = queries = self.norm(x, f"{name}.norm1")
        if class_only:
            x, queries = self.tokens(x, [0]), self.tokens(normed, [0])
        attended = self.op(
            "MultiHeadAttention",
            self.linear(queries, f"{name}.attention.attention.query"),
            self.linear(normed, f"{name}.attention.attention.key"),
            self.linear(normed, f"{name}.attention.attention.value"),
            domain=FUSED,
            num_heads=self.heads,
        )
        scale = self.weights[f"{name}.layer_scale1.lambda1"]
        x = self.op("Add", x, self.linear(attended, f"{name}.attention.output.dense", scale))

        hidden = self.linear(self.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1")
        hidden = self.op("Gelu", hidden, domain=FUSED)
        scale = self.weights[f"{name}.layer_scale2.lambda1"]
        return self.op("Add", x, self.linear(hidden, f"{name}.mlp.fc2", scale))
