"""Where the questions that the model did not choose go among those that it did."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

BLANK_TURN = 10  # one question in this many is about an item with no text, while any is open
EARLY = 0.3  # the chance, at each place in a run, that an audit question waits no longer


class Asked(NamedTuple):
    item: int
    name: str
    #: None where the item is to be labelled whole.
    label: int | None
    gain: float


def with_checks(
    chosen: list[Asked], checks: list[Asked], last: int | None, turn: int
) -> list[Asked]:
    """Each audit question goes somewhere in a run of its label, at the end if not before.

    `last` is the label of the question before these, and `turn` counts all before them.
    """
    waiting, mixed = checks.copy(), list[Asked]()
    pairs = {question[:3] for question in waiting}
    for question in [*chosen, None]:
        while waiting:
            early = np.random.default_rng(turn + len(mixed)).random() < EARLY
            label = question and question.label
            fitting = [q for q in waiting if q.label == last != label]
            fitting = fitting or [q for q in waiting if early and q.label == label]
            if not fitting:
                break
            waiting.remove(fitting[0])
            mixed.append(fitting[0])
            last = fitting[0].label
        if question and question[:3] not in pairs:
            mixed.append(question)
            last = question.label
    return mixed + [q for q in waiting if q[:3] in {other[:3] for other in chosen}]


def with_blanks(chosen: list[Asked], blanks: Iterator[Asked], n: int, turn: int) -> list[Asked]:
    """The model learns nothing from an item with no text, so never asks; nor can it guess."""
    for place in range(n):
        if (turn + place + 1) % BLANK_TURN == 0 or place >= len(chosen):
            chosen[place:place] = islice(blanks, 1)
    return chosen[:n]
