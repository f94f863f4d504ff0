"""How surely an item has some label: the sum of the claims on it, by all labels that have a yes."""

import numpy as np
from scipy import sparse

from alcore.engine.arrays import Floats, Indices, Matrix
from alcore.engine.probit.fit import Fit, claims
from alcore.engine.probit.items import Described, Items


class Crowd:
    """The anchors' sums are kept up to date. For other items, all labels are one matrix product."""

    def __init__(self, pool: Items, labels: int) -> None:
        self._pool, sample = pool, pool.sample
        self._fits: dict[int, Fit] = {}
        self._rows: dict[int, int] = {}  # of the labels' weights; unused rows take no memory
        self._on_vectors = np.zeros((labels, sample.vectors.shape[1]), np.float32)
        self._on_directions = np.zeros((labels, sample.directions.shape[1]), np.float32)
        self._keywords: dict[int, tuple[Indices, Floats]] = {}
        self._on_words: Matrix = None
        self._on_sample = np.zeros(len(sample.numbers))
        self._corrections = np.zeros(pool.count + 1)  # the last is for items outside the pool

    def __contains__(self, label: int) -> bool:
        return label in self._fits

    def replace(self, label: int, new: Fit | None) -> None:
        old = self._fits.pop(label, None)
        if new is not None and new.answers.yes.any():
            self._fits[label] = new
        elif old is None:
            return
        new = self._fits.get(label)
        for fit, sign in (old, -1), (new, 1):
            if fit is not None:
                self._on_sample += sign * fit.claims(fit.mean)
                self._corrections[fit.answers.items] += sign * fit.corrections
        row = self._rows.setdefault(label, len(self._rows))
        self._on_vectors[row] = self._on_directions[row] = 0
        self._keywords[row], self._on_words = (np.zeros(0, np.intp), np.zeros(0)), None
        if new is not None:
            linear, deviation = new.linear, new.usual_deviation
            self._on_vectors[row] = linear.vectors / deviation
            self._on_directions[row] = linear.directions / deviation
            self._keywords[row] = linear.words, linear.on_words / deviation

    def guessed(self, items: Described) -> Floats:
        """The sum from the labels' scores alone, as if no item were answered."""
        if items.anchored():
            return self._on_sample[items.places]
        used = len(self._rows)
        margins = items.vectors @ self._on_vectors[:used].T
        if items.directions.size:
            margins += items.directions @ self._on_directions[:used].T
        if used and items.words.shape[1]:
            margins += (items.words @ self._words()).toarray()
        total: Floats = claims(margins).sum(axis=1, dtype=float)
        return total

    def corrections(self, items: Described) -> Floats:
        """What the items' own answers add to that: a yes claims 1, and a no 0."""
        return self._corrections[items.numbers]

    def _words(self) -> Matrix:
        if self._on_words is None:
            words, weights = zip(*self._keywords.values(), strict=True)
            ends = np.cumsum([0, *map(len, words)])
            parts = np.concatenate(weights), np.concatenate(words), ends
            self._on_words = sparse.csc_array(
                parts, (self._pool.words.shape[1], len(words))
            ).tocsr()
        return self._on_words
