"""The default model as the learner sees it: its beliefs, and the ways of asking about them."""

import weakref
from collections.abc import Sequence

import numpy as np

from alcore.engine.answers import Answers
from alcore.engine.arrays import Bools, Floats, Matrix, highest
from alcore.engine.model import Request, Supposed
from alcore.engine.probit.belief import Belief
from alcore.engine.probit.calibration import boldness, calibrated
from alcore.engine.probit.diagnosis import Diagnosis
from alcore.engine.probit.model import ProbitModel
from alcore.engine.probit.pairs import Pairs
from alcore.engine.probit.rows import Rows

NEAREST = 200  # items, besides the anchors, among which an answer's largest effects are sought


class Probit(ProbitModel):
    def __init__(
        self, features: Matrix, answers: Answers, labels: int, guesses: Matrix | None, seed: int
    ) -> None:
        super().__init__(features, answers, labels, guesses, seed)
        self._pairs = Pairs(weakref.proxy(self), seed)  # with no ring, memory is freed at once

    def outdate(self, label: int) -> None:
        super().outdate(label)
        self._pairs.outdate(label)

    def pairs(self, request: Request) -> list[tuple[int, int, float]]:
        return list(self._pairs.choose(request))

    def item_outlook(self, allowed: Bools, pending: Sequence[int], luck: Floats) -> Rows:
        return Rows(self, allowed, pending, luck)

    def label_outlook(self, item: int, pending: Sequence[int]) -> Diagnosis:
        return Diagnosis(self, item)

    def suppose(self, item: int, label: int) -> Supposed:
        """The sharpness, which one answer hardly moves, stays as it is."""
        pool, answers = self.pool, self.fit(label).answers
        near = highest(pool.directions @ pool.directions[item], pool.places < 0, NEAREST)
        parts = pool.sample, pool.describe(pool.beyond_anchors(np.append(near, item)))
        beliefs = [self.belief(label, parts[1].numbers)]
        beliefs += [self.supposing(label, answers.told(item, yes), parts) for yes in (True, False)]

        def column(belief: Belief) -> Floats:
            bold = boldness(belief.posterior.held_out[belief.answers.yes])
            guesses = calibrated(belief.margin, self.sharpness(), bold)
            return np.where(belief.unanswered, guesses, belief.chance)

        return Supposed(beliefs[0].items, *map(column, beliefs))
