"""What the pool says about a label before any weight is fitted.

There are three clues: an item's likeness to the label's name, its likeness to the label's yeses,
and its chance of having the label's keyword. Each is one more column of the linear model, whose
weight starts out positive, so the answers can still overrule a clue that misleads.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from alcore.engine.arrays import Bools, Floats, Indices, Matrix, inverse_spread
from alcore.engine.probit.items import Described, Items
from alcore.engine.probit.keywords import Keyword
from alcore.engine.probit.names import Names

# The prior of each clue's weight: for name and likeness, per standard deviation over the pool.
TRUST = np.array([0.8, 0.75, 0.5], np.float32)
DOUBT = np.array([0.15, 0.3, 1.5], np.float32)

# What an answer adds to the log odds that a name describes its label, for each standard deviation
# by which its item's likeness to the name exceeds 1.
HIT = 2.0  # a yes: yeses lie about two out if the name is apt, and about none if it isn't
MISS = -0.05  # a no, little: questions are asked where noes are common, whatever the name
VAIN = -0.25  # a no while there is no yes, since an apt name seldom takes long to find one

LONE_RANK = 10  # a lone yes counts as being as like the yeses as the pool's tenth item is


class Linear(NamedTuple):
    """A score that is linear in the parts of `Described`."""

    vectors: Floats
    directions: Floats
    words: Indices
    on_words: Floats

    def of(self, items: Described) -> Floats:
        score = items.vectors @ self.vectors + items.directions @ self.directions
        return score + self.of_words(items.words)

    def of_words(self, present: Matrix) -> Floats:
        return Keyword(self.words, self.on_words, 0).of(present)


class Clues:
    """One label's clues, as its answers have shaped them."""

    def __init__(
        self, answered: Described, yes: Bools, pool: Items, names: Names, label: int
    ) -> None:
        self._yes, self._names, self._sample = yes, names, pool.sample
        name, self._name_of_anchors = names.axis(label, widened=bool(yes.any()))
        self._aptness = _aptness(
            names.likeness(name, answered.directions), yes, names.credit[label]
        )
        self._name = name * self._aptness
        likeness = _likeness(answered.vectors[yes], pool.sample.vectors)
        self._likeness, self._of_yeses, self._of_anchors = likeness
        self._keyword = pool.vocabulary.keyword(answered.words, yes)

    def of(self, items: Described) -> Floats:
        """(items, clues)."""
        clues = self.name(items), items.vectors @ self._likeness, self._keyword.of(items.words)
        return np.column_stack(clues).astype(np.float32)

    def of_anchors(self) -> Floats:
        """The same for the anchors, with no further pass over their vectors."""
        name, words = self._aptness * self._name_of_anchors, self._sample.words
        return np.column_stack([name, self._of_anchors, self._keyword.of(words)]).astype(np.float32)

    def name(self, items: Described) -> Floats:
        """Each item's likeness to the label's name, as far as the name is still believed."""
        return self._names.likeness(self._name, items.directions)

    def without_themselves(self, answered: Floats) -> Floats:
        """The answered items' clues, with each yes left out of its own: it would explain itself."""
        clues = answered.copy()
        clues[self._yes, 1] = self._of_yeses
        return clues

    def linear(self, weights: Floats) -> Linear:
        """``of(items) @ weights``, for any items."""
        name, likeness, keyword = weights
        words, chances, share = self._keyword
        vectors = likeness * self._likeness
        vectors[-1] -= name * (self._name @ self._names.centre) + keyword * share
        return Linear(vectors, name * self._name, words, keyword * chances)


def first_impressions(names: Names, labels: Indices, items: Described) -> Floats:
    """(labels, items): the name clue of labels with no answer, whose other clues are zero."""
    aptness = expit(names.credit[labels, None]).astype(np.float32)
    return names.likeness(aptness * names.written(labels), items.directions)


def _aptness(names: Floats, yes: Bools, credit: float) -> float:
    """The chance that a name describes its label, given its likeness to the answered items."""
    beyond = names.astype(float) - 1
    against = (MISS if yes.any() else VAIN) * np.maximum(beyond[~yes], 0).sum()
    return float(expit(credit + HIT * beyond[yes].sum() + against))


def _likeness(yeses: Floats, sample: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean cosine to the yeses, standardised over the ``sample``.

    As weights, at each yes without itself, and at each item of the sample.
    """
    count, vectors = len(yeses), yeses[:, :-1]
    if not count:
        return np.zeros(sample.shape[1], np.float32), np.zeros(0), np.zeros(len(sample))
    centre = vectors.mean(axis=0)
    cosines = sample[:, :-1] @ centre
    if count == 1:
        own = np.sort(cosines)[-LONE_RANK:][:1]
    else:
        own = (vectors * (count * centre - vectors)).sum(axis=1) / (count - 1)
    scale = count / (count + 1) * inverse_spread(cosines)
    usual = cosines.mean()
    weights = scale * np.append(centre, -usual)
    return weights.astype(np.float32), scale * (own - usual), scale * (cosines - usual)
