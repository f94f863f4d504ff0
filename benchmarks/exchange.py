"""Importing and exporting each format with the commands, start-up included."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from alcore.formats import table
from benchmarks.common import Timing, command, synthetic

LABELS = 12
FILES = {
    "answers.csv": "answers",
    "answers.xlsx": "answers",
    "tasks.json": "label-studio",
    "lines.jsonl": "prodigy",
    "coco.json": "coco",
    "folder": "huggingface",
}


def timings(scratch: Path, scale: int) -> Iterator[Timing]:
    items = 10_000 * scale
    blank = synthetic(scratch, items, labels=LABELS, answers=0)
    (blank.path / "vectors.sqlite").unlink()  # none of this needs them, and they are slow to copy
    names, labels, rng = blank.items, blank.labels, np.random.default_rng(0)
    size = f"{items:,} items"

    def imported(what: str, file: Path, into: str = "target") -> Timing:
        shutil.rmtree(scratch / into, ignore_errors=True)
        fresh = shutil.copytree(blank.path, scratch / into)
        return command(f"`import`, {what}", size, "import", fresh, file)

    def sheet(cells: np.ndarray) -> Path:
        lines = [["item", *labels], *np.column_stack([names, cells]).tolist()]
        (scratch / "sheet.csv").write_text("\n".join(map(",".join, lines)))
        return scratch / "sheet.csv"

    full = np.where(rng.random((items, LABELS)) < 0.1, "1", "0")
    one_each = np.arange(LABELS) == rng.integers(LABELS, size=(items, 1))
    yield imported(f"a sheet with {LABELS} answers a row", sheet(full))
    yield imported("a sheet with one", sheet(np.where(one_each, full, "")), "source")
    chances = rng.random(full.shape) ** 8
    replies = np.where(one_each, chances > 0.4, -1).astype(np.int8)
    chances[one_each] = replies[one_each]
    for name in "table.csv", "table.xlsx":
        table.write(scratch / name, names, labels, [(chances, chances > 0.4, replies)], {})
        yield imported(name, scratch / name)
    for name, format in FILES.items():
        what, file = name if format == "answers" else format, scratch / name
        arguments = "export", scratch / "source", file, "--format", format
        yield command(f"`export`, {what}", size, *arguments)
        yield imported(what, file)
