"""The ``table`` format: one row an item, with answers and the model's guesses kept apart."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alcore.formats import sheets
from alcore.formats.columns import Column, numbering
from alcore.formats.replies import NO, SKIP, YES
from alcore.words import some

SKIPPED = "skipped labels"
#: The labels that the model guessed to be there. A guess that differs from this has been edited.
GUESSED = "guessed labels"

#: Only in a prediction, whose names may be those of other items in the project.
CHECKSUM = "checksum"
#: Only while a conflict is open.
CONFLICTS = "labels in conflict"
FACTS = ("folder", "taken", "event", CHECKSUM, CONFLICTS)

_STEPS = 10_000
# The last value of each is for a pair with neither an answer nor a guess.
_VALUES, SOURCES = ("0", "1", ""), ("model", "answer", "unknown")


class Block(NamedTuple):
    """Some items' part of the table. Each is (items, labels)."""

    #: NaN where there is nothing to guess from.
    probabilities: NDArray[np.floating[Any]]
    decisions: NDArray[np.bool_]
    #: `UNKNOWN` for no answer about this very item.
    replies: NDArray[np.int8]


class Written(NamedTuple):
    #: How many items have each label.
    found: dict[str, int]
    #: A sentence on the items with no guess, if there are any.
    notes: list[str]


def header(labels: Sequence[str]) -> list[str]:
    columns = (f"{label}{part}" for label in labels for part in ("", " probability", " source"))
    return ["item", *columns, SKIPPED, GUESSED]


def fact_title(fact: str, labels: Sequence[str]) -> str:
    """A label may have the name of one of the `FACTS`."""
    taken = {label.casefold() for label in labels}
    while fact in taken:
        fact = f"item's {fact}"
    return fact


def checksum(digest: bytes) -> str:
    """With a letter in front, so that no spreadsheet takes it for a number."""
    return f"c{digest[:8].hex()}"


def write(
    file: Path,
    items: Sequence[str],
    labels: Sequence[str],
    blocks: Iterable[Block],
    extra: Mapping[str, Sequence[str]],
) -> Written:
    titles = header(labels) + [fact_title(title, labels) for title in extra]
    names, facts = Column(items, np.arange(len(items))), list(map(Column.of, extra.values()))
    yeses, blank = np.zeros(len(labels), np.int64), list[str]()

    def columns() -> Iterator[list[Column]]:
        done = 0
        for block in blocks:
            rows = np.arange(done, done := done + len(block[0]))
            yeses[:] += block[1].sum(axis=0)
            blank.extend(items[row] for row in rows[np.isnan(block[0]).any(axis=1)])
            yield [names.take(rows), *_cells(labels, *block), *(fact.take(rows) for fact in facts)]

    sheets.write_blocks(file, titles, len(items), columns())
    notes = [f"Left blank, having no text to guess from: {some(blank)}."] if blank else []
    return Written(dict(zip(labels, yeses.tolist(), strict=True)), notes)


def _cells(
    labels: Sequence[str],
    probabilities: NDArray[np.floating[Any]],
    decisions: NDArray[np.bool_],
    replies: NDArray[np.int8],
) -> list[Column]:
    answered = (replies == YES) | (replies == NO)
    blank = np.isnan(probabilities) & ~answered
    steps = np.rint(np.where(blank | answered, 0, probabilities * _STEPS)).astype(np.int16)
    steps = steps.clip(1, _STEPS - 1)  # no guess is certain
    values, sources = decisions.astype(np.int8), answered.astype(np.int8)
    values[answered] = replies[answered]
    steps[answered] = _STEPS * (replies[answered] == YES)
    values[blank] = steps[blank] = sources[blank] = -1
    kinds = (_VALUES, values, True), (_probabilities(), steps, True), (SOURCES, sources, False)
    return [
        *(
            Column(texts, codes[:, n], numbers)
            for n in range(len(labels))
            for texts, codes, numbers in kinds
        ),
        join(labels, replies == SKIP),
        join(labels, decisions & ~answered & ~blank),
    ]


def join(labels: Sequence[str], marked: NDArray[np.bool_]) -> Column:
    """For each row of (items, labels), its marked labels as one text."""
    quoted = ['"' + x.replace('"', '""') + '"' if {";", '"'} & set(x) else x for x in labels]
    patterns = numbering()
    codes = np.fromiter((patterns[row.tobytes()] for row in marked), np.int32, len(marked))
    places = (np.frombuffer(pattern, bool).nonzero()[0].tolist() for pattern in patterns)
    return Column(["; ".join(map(quoted.__getitem__, row)) for row in places], codes)


def split(cell: str) -> list[str]:
    """The labels that `join` put in a cell."""
    return next(csv.reader([" ".join(cell.split())], delimiter=";", skipinitialspace=True))


@cache
def _probabilities() -> list[str]:
    return [f"{step / _STEPS:.4f}" for step in range(_STEPS + 1)] + [""]
