"""The default model: for each label, a probit of a linear Gaussian process.

The belief comes in two passes. Each label is first fitted to its own answers, and only when they
have changed. Then the labels crowd each other, since an item has few of them, which moves the means
and needs no new fit. Both passes are made for the items that are asked for, never for the pool.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from alcore.engine.answers import Answers, Column
from alcore.engine.arrays import BLOCK, Bools, Floats, Indices, Matrix, blocks
from alcore.engine.probit.belief import Belief
from alcore.engine.probit.calibration import boldness, calibrated, fit_sharpness
from alcore.engine.probit.fit import MANY, Fit, unfitted
from alcore.engine.probit.fits import Fits
from alcore.engine.probit.items import Described, Items
from alcore.engine.probit.names import Names
from alcore.engine.probit.search import Search
from alcore.engine.probit.vectors import Vectors
from alcore.engine.threads import across_cores

CROWDING = 0.6  # taken off if the item surely has other labels, however many
THRESHOLD = 0.4  # F1 is best served by a yes from half the F1 within reach, not from 0.5
CELLS = 2**20  # pairs of the table that are worked on at a time
PAIRS_PER_ITEM = 400  # that cost about as much as smoothing it
BELIEFS = 64  # labels whose belief about the anchors is kept between two answers
LASTING = 0.25  # changes to any label, for each answer of its own, for which a response is kept
DRIFT = 0.005  # of the mean claim by the others, which ends that sooner

# The log odds of an item in the search for a first yes.
NAME_ODDS = 1.2  # for each standard deviation of likeness to the label's vector
CLAIMED_ODDS = 1.0  # taken off if the item surely has other labels


class _Response(NamedTuple):
    """How a label answers to the other labels' crowding."""

    centre: float  # the pool's mean claim by them
    weights: Floats  # the move of its own
    # What that was worked out for: the label's last full fit, and a count of all changes.
    settled: Column
    changes: int


class ProbitModel:
    """Reads ``answers`` lazily. Whoever changes a label's answers calls ``outdate``."""

    def __init__(
        self, features: Matrix, answers: Answers, labels: int, guesses: Matrix | None, seed: int
    ) -> None:
        self.answers, self.labels = answers, labels
        self.pool = Items(features, np.random.default_rng(seed), named=guesses is not None)
        self.sample = self.pool.sample.numbers
        self._names = Names(guesses, labels, self.pool.embedding)
        self._fits = Fits(self.pool, self._names, answers)
        self._crowd = self._fits.crowd
        self._changes = 0
        self._responses: dict[int, _Response] = {}
        # These hold until any answer changes.
        self._beliefs: dict[int, Belief] = {}
        self._sharpness: float | None = None

    @cached_property
    def _search(self) -> Search:
        return Search(self.pool.embedding.anchor_directions)

    def outdate(self, label: int) -> None:
        self._fits.outdate(label)
        self._changes += 1
        self._beliefs, self._sharpness = {}, None

    def fit(self, label: int) -> Fit:
        return self._fits.of(label)

    def own_belief(self, label: int) -> Belief:
        """The belief about the anchors from this label's answers alone."""
        fit, sample = self.fit(label), self.pool.sample
        return self._belief(fit, sample, *fit.scores(sample))

    def belief(self, label: int, others: Indices | None = None) -> Belief:
        """The belief from all the answers, about the anchors and any ``others``."""
        kept = self._beliefs
        if label not in kept:
            if len(kept) == BELIEFS:
                del kept[next(iter(kept))]
            kept[label] = self._crowded(self.fit(label), self.pool.sample)
        if others is None or not len(others := self.pool.beyond_anchors(others)):
            return kept[label]
        return kept[label].joined(self._crowded(self.fit(label), self.pool.describe(others)))

    def supposing(self, label: int, answers: Column, parts: Sequence[Described]) -> Belief:
        """The belief about some items if the label had these answers, and the others theirs."""
        self._fits.update([label])
        fit = self._fits.to(label, answers)
        response = self._response(fit)
        return reduce(Belief.joined, (self._crowded(fit, items, response) for items in parts))

    def gain(self, item: int, label: int) -> float:
        belief = self.belief(label, np.array([item]))
        return belief.gain(belief.places([item]).item())

    def leads(self, label: int, items: Described) -> Floats:
        """`leads`, from the belief as it is."""
        fit = self.fit(label)
        _, mean, deviation = fit.scores(items)
        claimed = _capped(self._by_others(label, items) + self._crowd.corrections(items))
        return leads(fit, items, ndtr(mean / deviation), claimed)

    def promise(self, misses: Indices, items: Indices) -> Floats:
        """How well each item fits the guesses at a label's whereabouts that ``misses`` leave."""
        return self._search.promise(self.pool.homes(misses), self.pool.homes(items))

    def margins(self, items: Described, labels: Indices) -> tuple[Floats, Floats]:
        """(labels, items): the margin and the deviation of each score, answered or not."""
        self._fits.update(labels)
        slope = min(self.sharpness(), 1)
        mean, deviation = np.empty((2, len(labels), len(items.numbers)))
        claimed = self._crowd.guessed(items) + self._crowd.corrections(items)
        fitted = self.answers.counts[labels] > 0
        for row in np.flatnonzero(fitted):
            fit = self._fits.made[labels[row]]
            vectors, own = fit.means(items)
            centre, weights, *_ = self._standing_response(fit)
            others = _capped(claimed - fit.claims(own))
            mean[row] = own + vectors.dot(weights) - CROWDING * (others - centre)
            deviation[row] = fit.deviations(items, vectors, slope * mean[row])
        if not fitted.all():
            own, deviation[~fitted] = unfitted(self._names, labels[~fitted], items)
            centre = float(_capped(self._crowd.guessed(self.pool.sample)).mean())
            mean[~fitted] = own - CROWDING * (_capped(claimed) - centre)
        return mean / deviation, deviation

    def probabilities(self, items: Indices, labels: Indices) -> Floats:
        table = self._table(len(items), labels, lambda rows: self.pool.describe(items[rows]))
        return self.answered_in(table, items, labels).T

    def predict(self, features: Matrix) -> Floats:
        labels = np.arange(self.labels)
        return self._table(features.shape[0], labels, lambda r: self.pool.outside(features[r])).T

    def decide(self, probabilities: Floats) -> Bools:
        return probabilities > THRESHOLD

    def answered_in(self, table: Floats, items: Indices, labels: Indices) -> Floats:
        """Put 0 or 1 for each answered pair into a (labels, items) table."""
        for row in np.flatnonzero(self.answers.counts[labels]):
            replies = self._fits.made[labels[row]].answers.replies(items)
            np.copyto(table[row], replies, where=replies >= 0)
        return table

    def held_out(self) -> list[Floats]:
        """The cavity at each answered item, whose clues are made anew without it."""
        self._fits.update(np.arange(self.labels))
        sharpness = self.sharpness()
        chances: list[Floats] = [np.zeros(0)] * self.labels
        for label, fit in self._fits.made.items():
            items = self.pool.describe(fit.answers.items)
            guessed = self._by_others(label, items)
            centre, weights, *_ = self._standing_response(fit)
            mean, deviation = fit.held_out(items, CROWDING * (_capped(guessed) - centre), weights)
            claimed = _capped(guessed + self._crowd.corrections(items) - fit.corrections)
            chances[label] = calibrated(
                (mean - CROWDING * (claimed - centre)) / deviation, sharpness, fit.boldness
            )
        return chances

    def sharpness(self) -> float:
        self._fits.update()
        if self._sharpness is None:
            found = np.flatnonzero(self.answers.yeses).tolist()
            margins = [self._fits.made[label].posterior.held_out for label in found]
            self._sharpness = fit_sharpness(np.concatenate([[], *margins]))
        return self._sharpness

    def _table(self, items: int, labels: Indices, describe: Callable[[slice], Described]) -> Floats:
        """(labels, items) of reported probabilities, from the scores alone."""
        self._fits.update(labels)
        sharpness, table = self.sharpness(), np.empty((len(labels), items))
        bold = np.full((len(labels), 1), boldness(np.zeros(0)))
        for row in np.flatnonzero(self.answers.counts[labels]):
            bold[row] = self._fits.made[labels[row]].boldness
            self._standing_response(self._fits.made[labels[row]])  # once, and not in each thread

        def fill(part: tuple[slice, slice]) -> None:
            some, rows = part
            margins, _ = self.margins(describe(rows), labels[some])
            table[some, rows] = calibrated(margins, sharpness, bold[some])

        parts = list(product(blocks(len(labels), CELLS // BLOCK), blocks(items)))
        across_cores(fill, parts, max(items, table.size // PAIRS_PER_ITEM))
        return table

    def _crowded(self, fit: Fit, items: Described, response: _Response | None = None) -> Belief:
        centre, weights, *_ = response or self._standing_response(fit)
        vectors, mean, deviation = fit.scores(items)
        claimed = _capped(self._by_others(fit.label, items) + self._crowd.corrections(items))
        mean = mean + vectors.dot(weights) - CROWDING * (claimed - centre)
        return self._belief(fit, items, vectors, mean, deviation)

    def _belief(
        self, fit: Fit, items: Described, vectors: Vectors, mean: Floats, deviation: Floats
    ) -> Belief:
        given, none = (fit.answers, fit.posterior, self.pool.count), vectors.only(slice(0))
        return Belief(items.numbers, vectors, none, mean, deviation, *given)

    def _standing_response(self, fit: Fit) -> _Response:
        self._responses[fit.label] = response = self._response(fit)
        return response

    def _response(self, fit: Fit) -> _Response:
        """Lowering the answered items' prior means by d moves the weights by Σ Xᵀ(precision·d).

        The claims are guessed, or a label would learn to lean on answers that other items lack.
        That is a pass over the label's answers, so with many the result is kept for a while.
        """
        kept, answers = self._responses.get(fit.label), len(fit.settled.items)
        age = self._changes - kept.changes if kept and kept.settled is fit.settled else np.inf
        if kept and not age:
            return kept
        centre = float(_capped(self._by_others(fit.label, self.pool.sample)).mean())
        young = answers >= MANY and age <= LASTING * answers
        if kept and young and abs(centre - kept.centre) <= DRIFT:
            return kept
        items = self.pool.describe(fit.answers.items)
        lowered = CROWDING * (_capped(self._by_others(fit.label, items)) - centre)
        pull = (fit.posterior.sites.precision * lowered).astype(np.float32)
        weights = fit.posterior.spread(np.concatenate([pull @ part for part in fit.fitted(items)]))
        return _Response(centre, weights, fit.settled, self._changes)

    def _by_others(self, label: int, items: Described) -> Floats:
        """The other labels' claims on the items, as guessed from their scores."""
        own = self._fits.made[label].claims_on(items) if label in self._crowd else 0
        return self._crowd.guessed(items) - own


def leads(fit: Fit, items: Described, chance: Floats, claimed: Floats | float) -> Floats:
    """How much each item is worth trying for a label with no yes, in any unit.

    Noes alone make a linear model write off all that lies between them, and crowding writes
    off the items with many labels. A search must get there in the end, so both are bounded.
    """
    odds = np.exp(NAME_ODDS * fit.clues.name(items) - CLAIMED_ODDS * claimed)
    worth: Floats = odds * (chance + ndtr(fit.mean / fit.deviation).mean())
    return worth


def _capped(claims: Floats) -> Floats:
    """How surely each item has another label. Labels that go together count as one."""
    return np.minimum(claims, 1)
