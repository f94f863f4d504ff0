"""Other vectors from the same picture encoder: what they add to macro F1, and what they cost."""

import argparse
import csv
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from PIL import Image

from alcore.encoders import weights
from alcore.encoders.dinov2 import SIDE
from alcore.encoders.session import open_session
from alcore.engine.arrays import Floats
from alcore.items.pictures import load_picture
from alcore.project import demo
from benchmarks.common import PICTURES, TRUTH, print_table
from benchmarks.sets import Collection, curve

MARKS = 5, 12, 25  # answers a label
SOURCES = {"ucmerced": (PICTURES, TRUTH), "demo": (demo.PICTURES, demo.ASSETS / "truth.csv")}
HALVES = (0, SIDE), (SIDE, 2 * SIDE)


def all_tokens(folder: Path) -> Any:
    """A session on the full graph, whose last block keeps the patches beside the class token."""
    model = onnx.load(weights.prepare(model=weights.FULL_PICTURES))
    for node in model.graph.node:
        if node.op_type == "Gather":
            node.CopyFrom(onnx.helper.make_node("Identity", node.input[:1], node.output))
    onnx.save(model, folder / "tokens.onnx")
    return open_session(folder / "tokens.onnx", 1, "picture model")


def encode(session: Any, path: Path) -> list[Floats]:
    """The class token, the patches' mean and maximum, and the mean class token of 2 × 2 tiles."""
    large = load_picture(path, 2 * SIDE).resize((2 * SIDE,) * 2, Image.Resampling.BICUBIC)
    small = load_picture(path, SIDE).resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    tiles = [large.crop((x[0], y[0], x[1], y[1])) for x in HALVES for y in HALVES]
    whole, *parts = (
        session.run(None, {"pixels": np.asarray(square)})[0][0] for square in (small, *tiles)
    )
    return [whole[0], whole[1:].mean(axis=0), whole[1:].max(axis=0), np.mean(parts, axis=0)[0]]


def poolings(vectors: Floats) -> dict[str, Floats]:
    """``vectors`` is (pictures, 4, dimensions). Parts that go side by side get equal spread."""
    token, mean, peak, tiles = (
        part / np.sqrt(part.var(axis=0).sum()) for part in vectors.swapaxes(0, 1)
    )
    return {
        "Class token": token,
        "Patches' mean": mean,
        "Class token and patches' mean": np.hstack([token, mean]),
        "Class token and patches' maximum": np.hstack([token, peak]),
        "Class token and 2 × 2 tiles": np.hstack([token, tiles]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", choices=SOURCES)
    parser.add_argument("--pictures", type=int, help="use this many, drawn at random")
    parser.add_argument("--seeds", type=int, default=6)
    options = parser.parse_args()
    pictures, truth_file = SOURCES[options.collection]
    with tempfile.TemporaryDirectory() as folder:
        session = all_tokens(Path(folder))
    with truth_file.open(newline="") as stream:
        rows = np.random.default_rng(0).permutation(list(csv.reader(stream))[1:])
    rows, began = rows[: options.pictures], time.process_time()
    vectors = np.array([encode(session, pictures / item) for item in rows[:, 0]])
    print(f"{(time.process_time() - began) / len(rows) / 5:.3f} s an encoding, five a picture")

    def measure(pooling: str, features: Floats) -> list[str]:
        collection = Collection(features, rows[:, 1:] == "1")
        curves = [curve(collection, "cold", seed, MARKS) for seed in range(options.seeds)]
        return [pooling, f"{np.mean(curves):.3f}"]

    print_table(["Vector", "Macro F1"], (measure(*pair) for pair in poolings(vectors).items()))


if __name__ == "__main__":
    main()
