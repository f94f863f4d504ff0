"""The readings for the curves: what the model expects, and how it does against a truth file."""

import numpy as np

from alcore.engine.metrics import macro_f1
from alcore.formats.replies import UNKNOWN, YES
from alcore.project import guesses
from alcore.project.beliefs import Beliefs
from alcore.project.curves import Reading

# Accuracy is measured on a sample of the items with a truth: so many pairs, within these bounds.
PAIRS = 2**20
ITEMS = 1000, 10_000


class Gauge:
    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs, pool = beliefs, beliefs.pool
        items = [item for item in beliefs.store.items_with_truth() if item in pool.rows]
        most = np.clip(PAIRS // len(pool.labels), *ITEMS)
        items = np.random.default_rng(0).permutation(items)[:most].tolist()
        self._rows = np.array([pool.rows[item] for item in items], np.intp)
        self._truth = pool.truth(beliefs.store.truth(items), items)

    def reading(self) -> Reading:
        beliefs, learner = self._beliefs, self._beliefs.learner
        return Reading(learner.uncertainty() * beliefs.scale, learner.expected_f1(), self._f1())

    def _f1(self) -> float | None:
        known = self._truth != UNKNOWN
        covered = known.any(axis=0)
        if not covered.any():
            return None
        decisions = guesses.of_rows(self._beliefs, self._rows)[1] & known
        return macro_f1((self._truth == YES)[:, covered], decisions[:, covered])
