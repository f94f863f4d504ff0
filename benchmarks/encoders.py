"""What the quick picture vectors teach, beside the full graph's: macro F1 in `simulate`.

    python -m benchmarks.encoders [--seeds 60]

Both get the same seeds. The first run encodes each picture twice, and keeps the vectors.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from alcore import Learner
from alcore.encoders import dinov2, weights
from alcore.engine.arrays import Bools, Floats
from alcore.engine.metrics import macro_f1
from alcore.engine.simulation import simulate
from alcore.formats.sheets import read_rows
from alcore.project import demo
from benchmarks.common import PICTURES, TRUTH, print_table

MARKS = 100, 200, 400  # answers
SETS = {"UC Merced": (PICTURES, TRUTH), "The demo": (demo.PICTURES, demo.ASSETS / "truth.csv")}


def vectors(model: weights.Model, name: str, files: list[Path]) -> Floats:
    kept = Path(tempfile.gettempdir(), "alcore-benchmarks", f"{model.name} {name}.npy")
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        encoder = dinov2.Encoder(weights.prepare(model=model), threads=1)
        np.save(kept, [encoder.encode(file) for file in files])
    return np.load(kept)


def curve(features: Floats, truth: Bools, seed: int) -> list[float]:
    """On nine tenths of the pictures, so that seeds differ in more than their ties."""
    pool = np.random.default_rng(seed).permutation(len(truth))[len(truth) // 10 :]
    learner = Learner(features[pool], list(map(str, range(truth.shape[1]))), seed=seed)
    scores = []

    def score(done: int) -> None:
        if done in MARKS:
            scores.append(macro_f1(truth[pool], learner.decisions()))

    simulate(learner, truth[pool], MARKS[-1], score)
    return scores


def rows(seeds: int) -> Iterator[list[str]]:
    for name, (folder, truth_file) in SETS.items():
        table = np.array(read_rows(truth_file)[1:])
        files, truth = [folder / item for item in table[:, 0]], table[:, 1:] == "1"
        full, quick = (
            np.array([curve(vectors(model, name, files), truth, seed) for seed in range(seeds)]).T
            for model in (weights.FULL_PICTURES, weights.PICTURES)
        )
        for mark, old, new in zip(MARKS, full, quick, strict=True):
            gain = f"{(new - old).mean():+.3f} ± {(new - old).std(ddof=1) / seeds**0.5:.3f}"
            yield [name, str(mark), f"{old.mean():.3f}", f"{new.mean():.3f}", gain]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=60)
    header = ["Pictures", "Answers", "Full", "Quick", "Difference"]
    print_table(header, rows(parser.parse_args().seeds))


if __name__ == "__main__":
    main()
