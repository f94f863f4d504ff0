"""Which of a large pool's items a question looks at.

The pool is shuffled into a ring, and a window moves along it as answers come. So every item gets
its turn, and only those that have just come into view are still to be smoothed. A label
that is too rare for the window to show is also looked for in the whole pool, now and then.
"""

import numpy as np

from alcore.engine.arrays import Bools, Indices, highest
from alcore.engine.probit.fit import Fit
from alcore.engine.probit.items import Described, Items

WINDOW = 4096  # items: enough to hold a few of a label that one item in 1,000 has
PAUSE = 64  # answers after which half of them make way for new ones

STARVED = 5  # a label with more answers than this for each yes, and one more, seems too rare
SHOWN = 8  # unless so many anchors are believed to have it
SCOUTED = 32  # items that it then gets from the whole pool
SCOUT_AGAIN = 16  # answers of that label, unless a yes comes sooner


class Window:
    """An item keeps its slot while it is in view. A small pool is all in view, and in order."""

    def __init__(self, pool: Items, rng: np.random.Generator) -> None:
        self._pool, self.size = pool, min(WINDOW, pool.count)
        self._ring = rng.permutation(pool.count)
        self._ring[: self.size].sort()
        self._scouted: dict[int, tuple[tuple[int, int], Indices]] = {}
        self._held = np.full(self.size, -1)
        self._vectors, self._directions = (
            np.empty((self.size, part.shape[1]), np.float32)
            for part in (pool.sample.vectors, pool.sample.directions)
        )

    def items(self, answers: int, ahead: int = 0) -> Indices:
        """Those in view after so many answers, or in the window so many ``ahead`` of that one."""
        start = answers // PAUSE * (self.size // 2) + ahead * self.size
        positions = start + (np.arange(self.size) - start) % self.size
        items: Indices = self._ring[positions % len(self._ring)]
        return items

    def scouted(self, fit: Fit, allowed: Bools) -> Indices:
        """For a label that is starved of yeses, the pool's likeliest items, by their directions."""
        pool, answers, yeses = self._pool, len(fit.answers.yes), int(fit.answers.yes.sum())
        starved = answers > STARVED * (yeses + 1) and (fit.mean > 0).sum() < SHOWN
        if self.size == pool.count or not starved:
            return np.zeros(0, np.intp)
        stage = yeses, answers // SCOUT_AGAIN
        if fit.label not in self._scouted or self._scouted[fit.label][0] != stage:
            linear, weights = fit.linear, fit.linear.vectors[:-1].copy()
            weights[: len(linear.directions)] += linear.directions
            scores = pool.directions @ weights + linear.of_words(pool.words)
            unanswered = np.ones(pool.count, bool)
            unanswered[fit.answers.items] = False
            self._scouted[fit.label] = stage, highest(scores, unanswered, SCOUTED)
        found = self._scouted[fit.label][1]
        return found[allowed[found]]

    def describe(self, items: Indices) -> Described:
        """As `Items.describe`, but copying only what has changed. It holds until the next call."""
        pool, changed = self._pool, np.flatnonzero(items != self._held)
        if len(changed):
            pool.prepare(items[changed])
            new = pool.describe(items[changed])
            self._vectors[changed], self._directions[changed] = new.vectors, new.directions
            self._held = items
        return Described(
            items, pool.places[items], self._vectors, self._directions, pool.words[items]
        )
