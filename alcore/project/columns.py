"""The model's probabilities a label at a time, for the audit.

In a large pool a column costs too much to make between two keys. So it is kept, and renewed a
piece at a time. Any column serves for drawing, since the chances are known whatever it says.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from alcore.engine.arrays import Bools, Floats, Indices
from alcore.project import guesses
from alcore.project.beliefs import Beliefs

SMALL = 5000  # rows up to which a column is made whenever it is wanted
FEW = 500  # labels up to which those with no answer are audited too
KEPT = 2**27  # probabilities, at most
PIECE = 250  # rows
TOGETHER = 16  # labels in a piece, at most. They share the work of preparing its rows
GROWTH = 0.2  # a kept column is outdated once its label's answers have changed by this share
BLANK = 0.2  # the chance of a yes that is allowed an item with nothing to guess from


class Stamp(NamedTuple):
    """The learner's lessons when a column was begun: its label's, and all."""

    own: int
    all: int


class Columns:
    """A label is given by its id."""

    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs, self._rows = beliefs, len(beliefs.pool.features)
        self.large = self._rows > SMALL or len(beliefs.labels) > FEW
        #: For how many columns.
        self.room = KEPT // self._rows
        self._all_kept = len(beliefs.labels) <= min(self.room, FEW)
        #: Whether someone calls `work` in spare moments. If not, `get` does what is needed.
        self.tended = False
        #: How often each label's kept column has been replaced.
        self.versions = Counter[int]()
        #: The labels whose columns `work` has finished, for whoever follows them up.
        self.renewed: list[int] = []
        self._kept: dict[int, tuple[Stamp, Floats]] = {}
        self._making: dict[int, tuple[Stamp, list[Floats]]] = {}  # the pieces so far

    def ready(self, label: int) -> bool:
        """Whether `get` would hold up no key."""
        if label in self._kept or not self.large:
            return True
        answered = self._beliefs.changes[label] > 0 and len(self._beliefs.labels) <= self.room
        return not self.tended and (self._all_kept or answered)

    def get(self, label: int) -> tuple[Floats, Bools, Bools]:
        """By row, with no audit answer: probabilities, decisions, and which have been taught."""
        beliefs = self._beliefs
        if label not in self._kept:  # the others will be wanted too, and can share the pass
            others = beliefs.labels if len(beliefs.labels) <= self.room else ()
            missing = (n for n in others if n != label and n not in self._kept)
            self.renew([*filter(self.ready, missing), label])
        elif not self.large or (not self.tended and self._outdated(label)):
            self.renew([label])
        probabilities, (rows, yes) = self._kept[label][1].copy(), beliefs.taught(label)
        probabilities[list(beliefs.pool.blank)] = BLANK
        taught = np.zeros(self._rows, bool)
        probabilities[rows], taught[rows] = yes, True
        return probabilities, beliefs.learner.decide(probabilities[:, None])[:, 0], taught

    def renew(self, labels: Sequence[int]) -> None:
        """Bring these columns up to the last answer, in one pass over the rows."""
        behind = list(filter(self._behind, labels))
        columns = [np.empty(self._rows, np.float32) for _ in behind]
        for label in behind:
            self._kept.pop(label, None)  # first, to make room
        for rows in guesses.parts(self._rows, len(behind)) if behind else ():
            for column, piece in zip(columns, self._make(behind, rows).T, strict=True):
                column[rows[0] : rows[-1] + 1] = piece
        for label, column in zip(behind, columns, strict=True):
            self._keep(label, self._stamp(label), column)

    def work(self) -> bool:
        """Renew one piece, of the label last answered if that needs it. False if none does."""
        beliefs = self._beliefs
        if self.large and not self._making:
            first = [beliefs.last_label] if beliefs.last_label else []
            due = dict.fromkeys([*first, *(beliefs.labels if self._all_kept else beliefs.lessons)])
            for label in islice(filter(self._outdated, due), TOGETHER):
                self._making[label] = self._stamp(label), []
        if not (labels := list(self._making)):
            return False
        start = PIECE * len(self._making[labels[0]][1])
        table = self._make(labels, np.arange(start, min(start + PIECE, self._rows)))
        for label, piece in zip(labels, table.T.astype(np.float32), strict=True):
            stamp, pieces = self._making[label]
            pieces.append(piece)
            if start + PIECE >= self._rows:
                self._keep(label, stamp, np.concatenate(pieces))
                self.renewed.append(label)
        return True

    def _make(self, labels: Sequence[int], rows: Indices) -> Floats:
        return self._beliefs.learner.probabilities(rows, [self._beliefs.labels[n] for n in labels])

    def _stamp(self, label: int) -> Stamp:
        return Stamp(self._beliefs.lessons[label], self._beliefs.lessons.sum)

    def _keep(self, label: int, stamp: Stamp, column: Floats) -> None:
        if label not in self._kept and len(self._kept) >= self.room:
            del self._kept[next(iter(self._kept))]
        self._kept[label] = stamp, column
        self.versions[label] += self.large
        self._making.pop(label, None)

    def _behind(self, label: int) -> bool:
        return label not in self._kept or self._kept[label][0].all != self._beliefs.lessons.sum

    def _outdated(self, label: int) -> bool:
        if label not in self._kept:
            answered = self._beliefs.lessons[label] > 0
            return self._all_kept or (answered and len(self._kept) < self.room)
        then = self._kept[label][0].own
        return self._beliefs.lessons[label] - then > GROWTH * then
