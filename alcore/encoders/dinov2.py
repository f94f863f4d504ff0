"""Pictures to vectors with DINOv2-small (Oquab et al. 2023) on onnxruntime."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from alcore.encoders.session import open_session
from alcore.items.pictures import load_picture

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SIDE = 224  # of the picture that the full graph takes
HEADS = 6
DIMENSIONS = 384
# What each block of the quick graph leaves. Merging in the first four blocks costs F1.
PATCHES = (225, 225, 225, 225, 170, 128, 100, 84, 70, 56, 44, 44)

NAME = f"dinov2-small-{REVISION[:8]}-whole210-merged-int8-v3"
FULL_NAME = f"dinov2-small-{REVISION[:8]}-whole{SIDE}-class-int8-v2"


class Encoder:
    """Runs a picture model that ``weights.prepare`` returns, on ``threads`` threads."""

    def __init__(self, model: Path, threads: int) -> None:
        self._session = open_session(model, threads, "picture model")
        self._side: int = self._session.get_inputs()[0].shape[0]

    def encode(self, path: Path) -> NDArray[np.float32]:
        """The vector, (DIMENSIONS,), of the whole frame. Raises ``UnreadableError``.

        Pictures go through one at a time, because a batch would share its quantisation scales.
        """
        side = self._side
        square = load_picture(path, side).resize((side, side), Image.Resampling.BICUBIC)
        (vector,) = self._session.run(None, {"pixels": np.asarray(square)})
        return np.asarray(vector, np.float32).reshape(-1)
