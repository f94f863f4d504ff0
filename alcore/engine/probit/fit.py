"""One label fitted to its own answers, before the other labels crowd it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import erf

from alcore.engine.answers import Column
from alcore.engine.arrays import Floats, Indices, squared_lengths
from alcore.engine.probit.calibration import boldness
from alcore.engine.probit.clues import DOUBT, TRUST, Clues, Linear, first_impressions
from alcore.engine.probit.items import Described, Items
from alcore.engine.probit.names import Names
from alcore.engine.probit.propagation import NOISE, Posterior, Sites, propagate
from alcore.engine.probit.vectors import Vectors

BASE = -1.5  # the prior mean of a score, whose prior variance is over 2: most pairs are a no
SURE = 3.3  # margins below minus this have a probability under 0.0005
FOLDS = 16  # to leave an answer out of the clues, a label's answers are left out in so many parts

# A full fit costs more with each answer, and one more answer changes less. So from MANY answers on,
# new ones are absorbed singly until the answers, or the yeses, have grown by GROWTH.
MANY = 64
GROWTH = 1 / 8
MOST_ABSORBED = 128  # each makes later work a little dearer


@dataclass(frozen=True, eq=False)
class Fit:
    pool: Items
    names: Names
    label: int
    answers: Column
    settled: Column  # those of the last full fit, which shaped the clues
    clues: Clues
    answered: Floats  # the answered items' clues, as they were fitted
    posterior: Posterior
    corrections: Floats  # each answer, less the claim that its item's score made when fitted
    # The anchors' clues, and the mean and deviation of their noisy scores.
    sampled: Floats
    mean: Floats
    deviation: Floats

    @classmethod
    def of(
        cls, pool: Items, names: Names, label: int, answers: Column, last: "Fit | None"
    ) -> "Fit":
        """``last`` is the label's fit to earlier answers, from which this one starts."""
        sites, held = np.zeros((2, len(answers.items))), np.zeros(len(answers.items), bool)
        if last is not None:
            held = last.answers.replies(answers.items) == answers.yes
            stands = answers.replies(last.answers.items) == last.answers.yes
            if stands.all() and _little_grown(last.settled, answers):
                return last._absorbing(answers.only(~held))
            sites[:, held] = np.array(last.posterior.sites)[:, stands]
        items = pool.describe(answers.items)
        clues = Clues(items, answers.yes, pool, names, label)
        own, sampled = clues.of(items), clues.of_anchors()
        answered = clues.without_themselves(own)
        rows = _vectors(items, answered).rows()
        posterior = propagate(rows, _offset(answered), answers.yes, Sites(*sites))
        mean, deviation = posterior.scores(_vectors(pool.sample, sampled), pool.lengths)
        claimed = claims(_mean(items, own, posterior) / deviation.mean())
        corrections = answers.yes - answers.yes.any() * claimed
        fitted = answers, answers, clues, answered, posterior, corrections
        return cls(pool, names, label, *fitted, sampled, _offset(sampled) + mean, deviation)

    def scores(self, items: Described) -> tuple[Vectors, Floats, Floats]:
        """The items as this label sees them, and the mean and deviation of their noisy scores."""
        vectors, mean = self.means(items)
        return vectors, mean, self.deviations(items, vectors)

    def deviations(self, items: Described, vectors: Vectors, mean: Floats | None = None) -> Floats:
        """Given their ``mean``, items of the pool that are surely a no get the usual deviation.

        Most pairs are, and a deviation costs up to a hundred times as much as a mean.
        """
        if items.anchored():
            return self.deviation[items.places]
        if mean is None or (items.numbers < 0).any():
            return self.posterior.scores(vectors)[1]
        deviation = np.full(len(mean), self.usual_deviation)
        unsure = np.flatnonzero(mean > -SURE * self.deviation.max())
        deviation[unsure] = self.posterior.scores(vectors.only(unsure))[1]
        return deviation

    def means(self, items: Described) -> tuple[Vectors, Floats]:
        if items.anchored():
            return _vectors(items, self.sampled[items.places]), self.mean[items.places]
        clues = self.clues.of(items)
        return _vectors(items, clues), _mean(items, clues, self.posterior)

    def fitted(self, answered: Described) -> Vectors:
        """The answered items as they were fitted."""
        return _vectors(answered, self.answered)

    @cached_property
    def linear(self) -> Linear:
        """The mean of any item's score."""
        shared, own = np.split(self.posterior.mean, [-len(TRUST)])
        linear = self.clues.linear(TRUST + DOUBT * own)
        linear.vectors[:] += shared
        linear.vectors[-1] += BASE
        return linear

    @cached_property
    def usual_deviation(self) -> float:
        return float(self.deviation.mean())

    @cached_property
    def boldness(self) -> float:
        return boldness(self.posterior.held_out[self.answers.yes])

    def claims(self, mean: Floats) -> Floats:
        """How far the label crowds the others out of items whose scores have these means.

        With no yes, nothing shows that the pool has it at all, and it makes no claim.
        """
        return claims(mean / self.usual_deviation) if self.answers.yes.any() else 0 * mean

    def claims_on(self, items: Described) -> Floats:
        return self.claims(self.mean[items.places] if items.anchored() else self.linear.of(items))

    def held_out(
        self, answered: Described, lowered: Floats, response: Floats
    ) -> tuple[Floats, Floats]:
        """The mean and deviation of each answered item's score, had it not been answered.

        Crowding has ``lowered`` their prior means, and moved the weights by ``response``.
        """
        clues, leverage, deviation = self._left_out
        weights, sites = self.posterior.mean + response, self.posterior.sites
        fitted = _offset(self.answered) - lowered + self.fitted(answered).dot(weights)
        pull = sites.shift - sites.precision * fitted
        return _offset(clues) + _vectors(answered, clues).dot(weights) - leverage * pull, deviation

    @cached_property
    def _left_out(self) -> tuple[Floats, Floats, Floats]:
        """Each answered item's clues made anew without it, so that it can't vouch for itself."""
        pool, yes, clues = self.pool, self.answers.yes, np.empty_like(self.answered)
        items = pool.describe(self.answers.items)
        folds = np.argsort(np.argsort(yes, kind="stable")) % FOLDS
        for fold in np.unique(folds):
            left, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
            others = Clues(items.only(rest), yes[rest], pool, self.names, self.label)
            clues[left] = others.of(items.only(left))
        rows = (_vectors(items, each).rows() for each in (self.answered, clues))
        return clues, *self.posterior.without_own(*rows)

    def _absorbing(self, new: Column) -> "Fit":
        """The clues, the noise and all that was fitted to the earlier answers stay as they are."""
        items, posterior = self.pool.describe(new.items), self.posterior
        clues = self.clues.of(items)
        rows = _vectors(items, clues).rows()
        for row, offset, yes in zip(rows, _offset(clues), new.yes, strict=True):
            posterior = posterior.absorbing(row, offset, yes)
        sample, learned = self.pool.sample, posterior.learned[len(self.posterior.learned) :]
        lost = squared_lengths(_vectors(sample, self.sampled).dot(learned).T)
        corrections = new.yes - self.claims(_mean(items, clues, posterior))
        answers = Column._make(map(np.append, self.answers, new))
        order = np.argsort(answers.items, kind="stable")
        return replace(
            self,
            answers=Column(answers.items[order], answers.yes[order]),
            answered=np.vstack([self.answered, clues])[order],
            posterior=posterior.ordered(order),
            corrections=np.append(self.corrections, corrections)[order],
            mean=_mean(sample, self.sampled, posterior),
            deviation=np.sqrt(np.maximum(self.deviation**2 - lost, posterior.noise)),
        )


def unfitted(names: Names, labels: Indices, items: Described) -> tuple[Floats, Floats]:
    """What `Fit.scores` gives for labels with no answer, all at once: (labels, items)."""
    name = first_impressions(names, labels, items)
    variance = squared_lengths(items.vectors) + (DOUBT[0] * name) ** 2 + NOISE
    return BASE + TRUST[0] * name, np.sqrt(variance)


def claims(margin: Floats) -> Floats:
    """max(2Φ(margin) − 1, 0). Most margins are below zero."""
    claims, positive = np.zeros(margin.shape, margin.dtype), margin > 0
    claims[positive] = erf(margin[positive] / np.sqrt(2))
    return claims


def _little_grown(settled: Column, now: Column) -> bool:
    answers, yeses = len(settled.yes), settled.yes.sum()
    return bool(
        answers >= MANY
        and len(now.yes) - answers <= min(GROWTH * answers, MOST_ABSORBED)
        and now.yes.sum() - yeses <= GROWTH * yeses
    )


def _vectors(items: Described, clues: Floats) -> Vectors:
    return Vectors(items.vectors, clues * DOUBT)


def _mean(items: Described, clues: Floats, posterior: Posterior) -> Floats:
    return _offset(clues) + _vectors(items, clues).dot(posterior.mean)


def _offset(clues: Floats) -> Floats:
    """The prior mean of each item's score."""
    offset: Floats = BASE + (clues @ TRUST).astype(float)
    return offset
