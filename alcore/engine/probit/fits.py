"""Each label's fit, made when its answers have changed and something needs it."""

from collections.abc import Sequence

import numpy as np

from alcore.engine.answers import Answers, Column
from alcore.engine.arrays import Indices
from alcore.engine.probit.crowd import Crowd
from alcore.engine.probit.fit import MANY, Fit
from alcore.engine.probit.items import Items
from alcore.engine.probit.names import Names
from alcore.engine.threads import across_cores


class Fits:
    """A label with a yes crowds the others, so all need its fit. Any other can wait."""

    def __init__(self, pool: Items, names: Names, answers: Answers) -> None:
        self._pool, self._names, self._answers = pool, names, answers
        self.crowd = Crowd(pool, len(answers.counts))
        #: Those of the labels with an answer, as of the last `update` that wanted them.
        self.made: dict[int, Fit] = {}
        self._blank: Fit | None = None  # of the last label asked about that has none
        self._outdated: set[int] = set()
        self._deferred: set[int] = set()

    def outdate(self, label: int) -> None:
        self._outdated.add(label)

    def of(self, label: int) -> Fit:
        self.update([label])
        if label in self.made:
            return self.made[label]
        if self._blank is None or self._blank.label != label:
            self._blank = self.to(label, self._answers.column(label))
        return self._blank

    def to(self, label: int, answers: Column) -> Fit:
        """A fit to these answers, which is not kept."""
        return Fit.of(self._pool, self._names, label, answers, self.made.get(label))

    def update(self, wanted: Sequence[int] | Indices = ()) -> None:
        """Bring up to date the ``wanted`` labels, and any that has, or had, a yes."""
        due = {n for n in self._outdated if self._answers.yeses[n] or n in self.crowd}
        self._deferred |= self._outdated
        if self._deferred:
            due |= self._deferred.intersection(np.asarray(wanted).tolist())
        if due:
            self._make({label: self._answers.column(label) for label in sorted(due)})
        self._outdated.clear()

    def _make(self, columns: dict[int, Column]) -> None:
        if len(columns) > 1:
            self._pool.prepare(np.concatenate([column.items for column in columns.values()]))

        def refit(label: int) -> Fit | None:
            return self.to(label, columns[label]) if len(columns[label].items) else None

        # Small fits are mostly Python, and would only wait for each other.
        large = any(len(column.items) >= MANY for column in columns.values())
        fits = across_cores(refit, list(columns), self._pool.count if large else 0)
        for label, fit in zip(columns, fits, strict=True):
            self.crowd.replace(label, fit)
            self.made.pop(label, None)
            self._deferred.discard(label)
            if fit is not None:
                self.made[label] = fit
