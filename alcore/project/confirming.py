"""Questions for counts that will be published: every guess of yes, then the likeliest noes."""

from collections import deque
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from alcore.engine.arrays import entropy, highest
from alcore.engine.learner import Question
from alcore.project.beliefs import Beliefs, Key
from alcore.project.columns import Columns

KEPT = 32  # of each label's likeliest, beyond those wanted
STAY = 0.5  # a label keeps its turn while its likeliest is this share as likely as any other's


class Candidate(NamedTuple):
    yes: bool
    probability: float
    row: int


class Confirming:
    def __init__(self, beliefs: Beliefs, columns: Columns) -> None:
        self._beliefs, self._columns = beliefs, columns
        self._kept: dict[int, tuple[tuple[int, int], list[Candidate]]] = {}

    def ask(
        self, n: int, labels: Sequence[int], last: int | None, barred: Collection[Key]
    ) -> list[Question]:
        """As the learner would, it may choose a pair that the audit holds an answer to."""
        names, chosen = self._beliefs.labels, list[Question]()
        queues = {
            label: deque(
                each
                for each in self._likeliest(label, n + len(barred))
                if (each.row, names[label]) not in barred
            )
            for label in labels
        }
        while len(chosen) < n and (heads := {label: q[0] for label, q in queues.items() if q}):
            best = max(heads, key=heads.__getitem__)
            if last is None or last not in heads or not _stays(heads[last], heads[best]):
                last = best
            _, probability, row = queues[last].popleft()
            bits = float(entropy(np.array(probability))) / self._beliefs.scale
            chosen.append(Question(row, names[last], bits))
        return chosen

    def _likeliest(self, label: int, n: int) -> list[Candidate]:
        """Worked out again only when the label's own answers have changed."""
        beliefs = self._beliefs
        stamp = beliefs.changes[label] + self._columns.versions[label], n // KEPT
        if label not in self._kept or self._kept[label][0] != stamp:
            probabilities, yes, taught = self._columns.get(label)
            allowed = ~taught
            allowed[list(beliefs.pool.closed)] = False
            rows = highest(probabilities + yes, allowed, n + KEPT).tolist()
            found = [Candidate(bool(yes[row]), float(probabilities[row]), row) for row in rows]
            self._kept[label] = stamp, found
        return self._kept[label][1]


def _stays(current: Candidate, best: Candidate) -> bool:
    return current.yes or (not best.yes and current.probability >= STAY * best.probability)
