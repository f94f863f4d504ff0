"""A project as it grows in answers, in labels and in items, through `Project` and the commands.

Each project is made from an npy file, and opened in a process of its own for its peak memory.
"""

import resource
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from alcore import Project
from alcore.project import draws
from alcore.project.log import Action, Log
from benchmarks.common import Timing, command, megabytes
from benchmarks.engine import TIMED, World

AUDITED = 10  # one earlier answer in so many is the audit's


def timings(scratch: Path, scale: int) -> Iterator[Timing]:
    items, folder = 10_000 * scale, scratch / "grown"
    for size in (items, 12, 100), (items, 12, 2000 * scale), (10 * items, 100, 100):
        apart(make, folder, *size)
        yield from apart(label, folder, words(*size))
        shutil.rmtree(folder)
    size = items, 1000 * scale, 1000
    apart(make, folder, *size)
    yield from apart(label, folder, words(*size))
    yield command("`quality`", words(*size), "quality", folder / "project")
    yield command(
        "`export`, the table", words(*size), "export", folder / "project", folder / "t.csv"
    )


def words(items: int, labels: int, answers: int) -> str:
    return f"{items:,} items, {labels:,} labels, {answers:,} answers"


def apart(work: Any, *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def make(folder: Path, items: int, labels: int, answers: int) -> None:
    world = World(items, labels)
    folder.mkdir()
    np.save(folder / "features.npy", world.features)
    np.save(folder / "truth.npy", world.drawn)
    store = Project.create(folder / "project", folder / "features.npy", world.labels).store
    actions = [
        Action(
            item + 1,
            label + 1,
            {label + 1: "yes" if label in world.drawn[item] else "no"},
            gain=1.0,
            chance=None if (n + 1) % AUDITED else answers / AUDITED / (items * labels),
        )
        for n, (item, label) in enumerate(world.earlier(answers))
    ]
    audit = [draws.Draw(a.item, a.label, a.chance, 1.0) for a in actions if a.chance]
    draws.add(store, audit, {}, mixed=True)
    Log(store).append(actions)


def label(folder: Path, size: str) -> list[Timing]:
    """An answer is on the disk before the next question is asked for."""
    truth, times = np.load(folder / "truth.npy"), [time.perf_counter()]
    project = Project.open(folder / "project")
    (question,) = project.ask()
    for _ in range(TIMED):
        times.append(time.perf_counter())
        row = project.store.item_id(question.item) - 1
        project.answer(*question[:2], int(question.label) in truth[row])
        (question,) = project.ask()
    first, *rest = np.diff(times)
    peak = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return [
        Timing("Python", "A project's first question", size, first, peak),
        Timing("Python", "A project's next, median", size, np.median(rest), peak),
        Timing(
            "Python", "A project's next, 95th percentile", size, np.percentile(rest, 95), peak, 0.15
        ),
    ]
