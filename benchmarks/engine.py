"""Time and memory of the learner on synthetic pools, as Markdown tables.

    python -m benchmarks.engine [--cpu] [PART ...]
    python -m benchmarks.engine --estimate SET.npz ...

Each row is measured in a process of its own. Its peak memory includes the features.
``--estimate`` prints instead how far ``expected_f1`` is from the truth. A set holds ``features``,
``labels``, ``truth`` and perhaps ``label_vectors``.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from alcore import Learner
from alcore.engine.arrays import Floats, blocks
from alcore.engine.metrics import macro_f1
from alcore.engine.simulation import simulate
from benchmarks.common import SHARED, Timing, megabytes, print_table

DIMENSIONS, TOPICS = 384, 50
MARKS = [0, 2, 5, 10, 25, 50]  # answers per label at which the estimate is checked
TIMED = 200  # questions
Clock = Callable[[], float]


class World:
    """An item is a topic, two draws of a label, and noise. The commonest label is 30 times the
    rarest, and each label's vector is a rough guess at it."""

    def __init__(self, items: int, labels: int, clock: Clock = time.perf_counter) -> None:
        self.rng = rng = np.random.default_rng(0)
        self.clock, self.labels = clock, [str(number) for number in range(labels)]
        shares = np.geomspace(1, 30, labels)
        self.drawn = rng.choice(labels, (items, 2), p=shares / shares.sum())
        looks, topics = (self._noise(count) for count in (labels, TOPICS))
        self.guesses = looks + 2 * self._noise(labels)
        self.features = np.empty((items, DIMENSIONS), np.float32)
        for rows in blocks(items):
            sizes = rng.uniform(0.5, 1.5, (*self.drawn[rows].shape, 1))
            self.features[rows] = (sizes * looks[self.drawn[rows]]).sum(axis=1)
            self.features[rows] += topics[rng.integers(TOPICS, size=len(sizes))]
            self.features[rows] += 2.5 * self._noise(len(sizes))

    def earlier(self, answers: int) -> list[tuple[int, int]]:
        """Pairs that have been answered. As in a real project, about half are yeses."""
        items = self.rng.integers(len(self.drawn), size=answers)
        labels = self.rng.integers(len(self.labels), size=answers)
        labels[::2] = self.drawn[items[::2], 0]
        return list(zip(items.tolist(), labels.tolist(), strict=True))

    def ready(self, kind: Any = Learner, answers: int = 0) -> tuple[Any, float]:
        """A learner, and the seconds to make it, tell it earlier answers and get a question."""
        pairs, began = self.earlier(answers), self.clock()
        learner = kind(self.features, self.labels, label_vectors=self.guesses)
        for item, label in pairs:
            self.answer(learner, item, self.labels[label])
        learner.ask()
        return learner, self.clock() - began

    def answer(self, learner: Any, item: int, label: str) -> None:
        learner.tell(item, label, int(label) in self.drawn[item].tolist())

    def play(self, learner: Any, questions: int = TIMED) -> Floats:
        """The seconds that each question and its answer took."""
        times = [self.clock()]
        for _ in range(questions):
            self.answer(learner, *learner.ask()[0][:2])
            times.append(self.clock())
        return np.diff(times)

    def f1(self, learner: Any) -> float:
        places = np.arange(self.drawn.size) // 2, self.drawn.ravel()
        truth = sparse.coo_array((np.ones(self.drawn.size, bool), places)).toarray()
        return macro_f1(truth, learner.decisions())

    def seconds(self, work: Callable[[], object]) -> float:
        began = self.clock()
        work()
        return self.clock() - began

    def _noise(self, rows: int) -> Floats:
        return self.rng.standard_normal((rows, DIMENSIONS), np.float32)


def milliseconds(times: Floats) -> str:
    return "{:.0f} / {:.0f} ms".format(*1000 * np.percentile(times, [50, 95]))


def sized(clock: Clock, items: int, labels: int, answers: int) -> list[str]:
    world = World(items, labels, clock)
    learner, ready = world.ready(answers=answers)
    times = world.play(learner)
    charts, row = map(world.seconds, (learner.uncertainty, lambda: learner.probabilities([0])))
    peak = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return [
        *(f"{count:,}" for count in (items, labels, answers)),
        f"{ready:.1f} s",
        milliseconds(times),
        *(f"{1000 * seconds:.0f} ms" for seconds in (times.mean(), charts, row)),
        f"{peak:,.0f} MB",
    ]


def sizes(clock: Clock, *cases: tuple[int, int, int]) -> None:
    def apart(case: tuple[int, int, int]) -> list[str]:
        with ProcessPoolExecutor(1) as process:
            return process.submit(sized, clock, *case).result()

    header = ["Items", "Labels", "Answers", "First question", "Question, median / 95th", "Mean"]
    print_table([*header, "Charts", "One row", "Peak memory"], map(apart, cases))


def beside_the_peer(clock: Clock, rounds: int = 10) -> None:
    """The two take turns, so that whatever else the machine does slows both."""
    sys.path.append(str(SHARED / "judge"))
    world = World(100_000, 100, clock)
    kinds = {"alcore": Learner, "Plain peer": import_module("peers").Plain}
    learners = [world.ready(kind)[0] for kind in kinds.values()]
    times = np.hstack([[world.play(learner) for learner in learners] for _ in range(rounds)])
    print_table(
        ["100,000 × 100", "Question, median / 95th", f"Macro F1 after {rounds * TIMED:,} answers"],
        zip(kinds, map(milliseconds, times), (f"{world.f1(x):.3f}" for x in learners), strict=True),
    )


PARTS: dict[str, Callable[[Clock], None]] = {
    "items": lambda clock: sizes(clock, (2000, 17, 100), (100_000, 100, 100)),
    "answers": lambda clock: sizes(
        clock, (100_000, 100, 19_900), (100_000, 12, 100), (100_000, 12, 19_900)
    ),
    "labels": lambda clock: sizes(clock, (100_000, 10_000, 100)),
    "million": lambda clock: sizes(clock, (1_000_000, 100, 100)),
    "peer": beside_the_peer,  # last, or its memory would count in the processes forked after it
}


def timings(scratch: Path, scale: int) -> Iterator[Timing]:
    items, answers = 10_000 * scale, 2000 * scale
    world, size = World(items, 100), f"{items:,} items, 100 labels, {answers:,} answers"
    learner, ready = world.ready(answers=answers)
    yield Timing("Python", "A learner's first question", size, ready, target=5)
    slow = float(np.percentile(world.play(learner), 95))
    yield Timing("Python", "Answer in, question out, 95th percentile", size, slow)
    for work, read in {
        "What an answer would change": lambda: learner.what_if(0, "0"),
        "One label's probabilities": lambda: learner.probabilities(labels="0"),
        "Doubts about all the answers": learner.doubts,
    }.items():
        yield Timing("Python", work, size, world.seconds(read))


def estimates(path: Path) -> list[str]:
    """Estimated and true macro F1 along one run from no answers."""
    with np.load(path) as data:
        truth, vectors = data["truth"], data.get("label_vectors")
        learner = Learner(data["features"], data["labels"], label_vectors=vectors)
    cells = [path.stem]
    for more in np.diff(MARKS, prepend=0):
        simulate(learner, truth, more * len(learner.labels))
        cells.append(f"{learner.expected_f1():.2f} / {macro_f1(truth, learner.decisions()):.2f}")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--estimate", type=Path, nargs="+", metavar="SET.npz")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if args.estimate:
        print_table(["Answers per label", *map(str, MARKS)], map(estimates, args.estimate))
    else:
        for part in args.parts or PARTS:
            PARTS[part](time.process_time if args.cpu else time.perf_counter)


if __name__ == "__main__":
    main()
