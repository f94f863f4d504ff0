"""The real model, which the first run downloads."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from alcore.encoders import dinov2, weights
from alcore.errors import AlcoreError, UnreadableError

# The start of pooler_output for pattern(), from transformers' Dinov2Model in float32.
PUBLISHED = np.array(
    [
        [1.75, 1.5, 0.16, -2.1, -0.55, -1.21, -1.83, 2.42],
        [3.45, 5.68, -2.1, -0.14, -1.01, -1.28, -2.44, 0.03],
        [-0.27, -0.82, -1.75, -1.15, 3.25, 0.49, 3.06, -0.72],
        [0.69, 1.03, 5.37, 3.65, 3.27, -0.14, -1.99, 0.45],
    ]
).ravel()


def pattern():
    y, x = np.mgrid[:224, :224]
    return Image.fromarray(np.dstack([x, y, (x // 28 + y // 28) % 2 * 255]).astype(np.uint8))


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.fixture(scope="module")
def encoder():
    return dinov2.Encoder(weights.prepare(), threads=1)


@pytest.fixture
def encode(encoder, tmp_path):
    def run(picture):
        picture.save(tmp_path / "a.png")
        return encoder.encode(tmp_path / "a.png")

    return run


def test_the_full_graphs_vector_is_the_published_models(tmp_path):
    pattern().save(tmp_path / "a.png")
    full = dinov2.Encoder(weights.prepare(model=weights.FULL_PICTURES), threads=1)
    vector = full.encode(tmp_path / "a.png")
    assert cosine(vector[: len(PUBLISHED)], PUBLISHED) > 0.98


def test_a_vector_depends_only_on_its_file(encode, tmp_path):
    first = encode(pattern())
    assert (first.shape, first.dtype) == ((dinov2.DIMENSIONS,), np.float32)
    assert np.isfinite(encode(Image.new("RGB", (1, 1)))).all()
    assert np.array_equal(encode(pattern()), first)
    other = dinov2.Encoder(weights.prepare(), threads=2)
    assert cosine(other.encode(tmp_path / "a.png"), first) > 0.9999


def test_the_edge_of_a_wide_frame_counts(encode):
    frame = Image.new("RGB", (900, 224), "grey")
    empty = encode(frame)
    frame.paste(pattern())
    assert cosine(encode(frame), empty) < 0.9


def test_an_unreadable_file_raises_its_reason(encoder, tmp_path):
    with pytest.raises(UnreadableError, match="missing"):
        encoder.encode(tmp_path / "a.jpg")


def test_a_damaged_model_says_what_to_do(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"rubbish")
    with pytest.raises(AlcoreError, match="delete"):
        dinov2.Encoder(tmp_path / "model.onnx", threads=1)


def test_importing_loads_no_heavy_library_and_turns_telemetry_off():
    script = """
import os, sys
import alcore.items.folder
assert "numpy" not in sys.modules
from alcore.encoders import dinov2, weights
assert not {"onnx", "onnxruntime", "huggingface_hub"} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)
