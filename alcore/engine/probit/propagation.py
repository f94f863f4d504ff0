"""Expectation propagation for one label: from yes/no answers to a Gaussian over the weights.

An item's score is f = offset + x·w with w ~ N(0, I), and it is a yes with probability Φ(f/√noise).
Each answer is stood in for by a Gaussian site, exp(shift·f − precision·f²/2). The noise is fitted
along with the sites, so a label that the features barely show is not forced through its answers.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.special import erfcx, log_ndtr

from alcore.engine.arrays import Bools, Floats, Indices, blocks, squared_lengths
from alcore.engine.probit.vectors import Vectors

NOISE = 0.08  # before any answer: small beside a score's prior variance, which is over 2
NOISE_DOUBT = 2.0  # the prior standard deviation of its logarithm
NOISE_GRID = np.linspace(-2.5, 2.5, 15)  # in those standard deviations
TOLERANCE = 2e-3  # in standard deviations of a score, so probabilities settle to about 0.001
MOST_SWEEPS = 200  # a guard: a new answer takes about five sweeps, a fresh start about fifteen
FIRST_STEP = 0.8  # all sites move at once, and full steps can overshoot
STEP_DECAY = 0.7  # applied whenever they do overshoot
FAINT = 1e-8  # a site's precision, below which dividing by it would lose too many digits
RESTS = 3  # at most, sweeps that move only the means, before each that costs a factorisation
SIZE_PER_REST = 100  # of that factorisation: a small one costs no more than such a sweep
STEADY = 0.5  # the most that a deviation may still be changing by, for those sweeps to be safe
UNLEARNED = 1e-4  # of a weight's prior variance


class Sites(NamedTuple):
    precision: Floats
    shift: Floats


class Posterior(NamedTuple):
    """w ~ N(mean, I − learnedᵀ learned). ``learned`` has a row for each answer, or fewer."""

    mean: Floats
    learned: Floats
    sites: Sites
    noise: float
    held_out: Floats  # each answer's margin given only the others, positive if they foretold it

    def spread(self, x: Floats) -> Floats:
        """``x`` times the covariance of the weights."""
        product: Floats = x - (x @ self.learned.T) @ self.learned
        return product

    def scores(self, x: Vectors, lengths: Floats | None = None) -> tuple[Floats, Floats]:
        """The mean of each item's x·w, and the standard deviation of its noisy score.

        ``lengths`` are the squared lengths of the shared part, if the caller has them.
        """
        table = x.dot(np.vstack([self.mean, self.learned]))
        prior = squared_lengths(x.own) + (squared_lengths(x.shared) if lengths is None else lengths)
        variance = np.maximum(prior - squared_lengths(table[1:].T), 0)
        return table[0], np.sqrt(variance + self.noise, dtype=float)

    def absorbing(self, x: Floats, offset: float, yes: bool) -> "Posterior":
        """With one more answer, whose site alone is fitted. Costs O(dimensions²) at most."""
        spread = self.spread(x)
        mean, variance = np.array([[offset + x @ self.mean], [x @ spread]], float)
        cavity = _Cavities(mean, variance, Sites(*np.zeros((2, 1))), np.array([yes]))
        site = cavity.matched_sites(self.noise)
        kept = 1 / (1 + variance * site.precision)
        move, narrowing = (
            kept * (site.shift - site.precision * mean),
            np.sqrt(kept * site.precision),
        )
        return Posterior(
            self.mean + move.item() * spread,
            np.vstack([self.learned, narrowing.item() * spread]),
            Sites(*map(np.append, self.sites, site)),
            self.noise,
            np.append(self.held_out, cavity.margins(self.noise)),
        )

    def ordered(self, order: Indices) -> "Posterior":
        """The same with the answers in another order."""
        sites = Sites(self.sites.precision[order], self.sites.shift[order])
        return self._replace(sites=sites, held_out=self.held_out[order])

    def without_own(self, x: Floats, seen: Floats) -> tuple[Floats, Floats]:
        """For each answer, its leverage on a score, and that score's deviation without it.

        ``x`` holds the rows that were fitted, and ``seen`` the row at which to read each score.
        Leaving an answer out takes leverage × (shift − precision × its item's mean) off the score.
        """
        spread = self.spread(x)
        shared = (spread * seen).sum(axis=1)
        leverage = shared / (1 - self.sites.precision * (spread * x).sum(axis=1))
        variance = (self.spread(seen) * seen).sum(axis=1) + self.sites.precision * shared * leverage
        return leverage, np.sqrt(variance + self.noise)


def propagate(x: Floats, offset: Floats, yes: Bools, start: Sites) -> Posterior:
    """The posterior given an answer for each row of ``x``, iterated from ``start`` to convergence.

    ``start`` changes only how long that takes, but in the rare case that two levels of noise each
    explain the answers. A site of zeros is a new answer.
    """
    if not len(x):
        return Posterior(np.zeros(x.shape[1], x.dtype), x, start, NOISE, np.zeros(0))
    space = (_AnswerSpace if len(x) <= x.shape[1] else _WeightSpace)(x, offset)
    rests = min(RESTS, min(x.shape) // SIZE_PER_REST)
    sites, step, last_move = start, 1 if rests else FIRST_STEP, np.zeros(len(x))
    variance, mean = space.variance(sites.precision), space.mean(sites)
    noise, steady = NOISE, False
    for _ in range(MOST_SWEEPS):
        unrested = mean
        for _ in range(rests if steady else 0):  # the precisions rest, and the factor with them
            cavities = _Cavities(mean, variance, sites, yes)
            shift = cavities.matched_shift(cavities.noise(), sites.precision)
            sites = sites._replace(shift=sites.shift + FIRST_STEP * step * (shift - sites.shift))
            mean = space.mean(sites)
        before = mean, variance + noise
        cavities = _Cavities(mean, variance, sites, yes)
        noise = cavities.noise()
        target = cavities.matched_sites(noise)
        steps = np.where(sites.precision > 0, step, 1)
        sites = Sites(*(old + steps * (new - old) for old, new in zip(sites, target, strict=True)))
        variance, mean = space.variance(sites.precision), space.mean(sites)
        deviation = np.sqrt(variance + noise)
        move = (mean - before[0]) / deviation
        narrowing = np.sqrt(before[1]) / deviation - 1
        if max(np.abs(move).max(), np.abs(narrowing).max()) < TOLERANCE * step:
            break
        if _reverses(move, (before[0] - unrested) / deviation):
            rests -= 1
        elif _reverses(move, last_move):
            step *= STEP_DECAY
        last_move, steady = move, np.abs(narrowing).max() < STEADY
    held_out = _Cavities(mean, variance, sites, yes).margins(noise)
    weights, learned = (part.astype(x.dtype) for part in space.posterior())
    return Posterior(weights, learned, sites, noise, held_out)


def _reverses(move: Floats, last: Floats) -> bool:
    return bool(move @ last < -STEP_DECAY * (last @ last))


def truncation(z: Floats) -> tuple[Floats, Floats]:
    """How far N(0, 1) moves, and the share of its variance that it loses, if it exceeds −z."""
    move = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))  # φ(z)/Φ(z), safe in both tails
    return move, move * (move + z)


class _Cavities:
    """Each answered item's score as the other answers have it: without its own site."""

    def __init__(self, mean: Floats, variance: Floats, sites: Sites, yes: Bools) -> None:
        kept = 1 - variance * sites.precision
        self._mean, self._variance = (mean - variance * sites.shift) / kept, variance / kept
        self._sign = np.where(yes, 1.0, -1.0)

    def margins(self, noise: Floats | float) -> Floats:
        """How far each score lies on the side of its answer, in standard deviations."""
        margins: Floats = self._sign * self._mean / np.sqrt(self._variance + noise)
        return margins

    def noise(self) -> float:
        """The noise under which the answers best foretell each other: its logarithm's mean."""
        logs = np.log(NOISE) + NOISE_DOUBT * NOISE_GRID
        evidence = log_ndtr(self.margins(np.exp(logs)[:, None])).sum(axis=1)
        weights = np.exp(evidence - evidence.max() - NOISE_GRID**2 / 2)
        return float(np.exp(weights @ logs / weights.sum()))

    def matched_sites(self, noise: float) -> Sites:
        """For each answer, the site that gives its score the moments that the true answer would."""
        total = self._variance + noise
        move, loss = truncation(self.margins(noise))
        precision = loss / (total - self._variance * loss)
        slope = self._sign * move / np.sqrt(total)
        return Sites(precision, slope + precision * (self._mean + self._variance * slope))

    def matched_shift(self, noise: float, precision: Floats) -> Floats:
        """The shift that gives each score the same mean, in a site that keeps this precision."""
        site = self.matched_sites(noise)
        mean = (self._mean + self._variance * site.shift) / (1 + self._variance * site.precision)
        return site.shift + (precision - site.precision) * mean


class _WeightSpace:
    """Conditions on the sites in O(answers × dimensions²): for more answers than dimensions.

    `mean` takes sites with the precisions that `variance` was last given. The large products are
    in single precision, which takes half the time.
    """

    def __init__(self, x: Floats, offset: Floats) -> None:
        self._x, self._offset = x.astype(np.float32, copy=False), offset
        self._weights, self._mean = np.zeros(x.shape[1]), offset

    def variance(self, precision: Floats) -> Floats:
        firm, root = np.flatnonzero(precision > FAINT), np.sqrt(precision, dtype=np.float32)
        if not len(firm):
            self._whiten: Floats = np.eye(self._x.shape[1])
            return squared_lengths(self._x)
        total = np.zeros((self._x.shape[1],) * 2)
        for rows in blocks(len(firm)):
            scaled = self._x[firm[rows]] * root[firm[rows], None]
            total += scaled.T @ scaled
        self._whiten = _whitening(total)
        whiten, parts = self._whiten.T.astype(np.float32), blocks(len(precision))
        return np.concatenate([squared_lengths(self._x[rows] @ whiten) for rows in parts])

    def mean(self, sites: Sites) -> Floats:
        """A Newton step from the last mean, so that rounding in the factor leaves no trace."""
        pull = (sites.shift - sites.precision * self._mean).astype(np.float32) @ self._x
        self._weights += (self._whiten @ (pull - self._weights)) @ self._whiten
        self._mean = self._offset + self._x @ self._weights.astype(np.float32)
        return self._mean

    def posterior(self) -> tuple[Floats, Floats]:
        """Pivoting leaves out the directions in which only rounding has been learned."""
        explained = np.eye(len(self._whiten)) - self._whiten.T @ self._whiten
        factor, order, rank, _ = lapack.dpstrf(explained, tol=UNLEARNED)
        return self._weights, np.triu(factor[:rank])[:, np.argsort(order)]


class _AnswerSpace:
    """The same through the matrix inversion lemma, in O(answers³): for few answers."""

    def __init__(self, x: Floats, offset: Floats) -> None:
        self._x, self._offset = x.astype(np.float64), offset
        self._kernel = self._x @ self._x.T

    def variance(self, precision: Floats) -> Floats:
        """With B = I + √τ K √τ, a score's variance is (1 − B⁻¹ᵢᵢ)/τᵢ, which needs no product."""
        root, faint = np.sqrt(precision), precision < FAINT
        inverse = _whitening(root[:, None] * self._kernel * root)
        self._whiten = inverse * root
        variance: Floats = (1 - squared_lengths(inverse.T)) / np.where(faint, 1, precision)
        if faint.any():
            explained = squared_lengths(self._kernel[faint] @ self._whiten.T)
            variance[faint] = self._kernel.diagonal()[faint] - explained
        return variance

    def mean(self, sites: Sites) -> Floats:
        pull = sites.shift - sites.precision * self._offset
        self._dual = pull - (self._whiten @ (self._kernel @ pull)) @ self._whiten
        mean: Floats = self._offset + self._kernel @ self._dual
        return mean

    def posterior(self) -> tuple[Floats, Floats]:
        return self._dual @ self._x, self._whiten @ self._x


def _whitening(matrix: Floats) -> Floats:
    """L⁻¹, where L Lᵀ = I + ``matrix``, in place. At these sizes scipy's wrappers cost more."""
    matrix.flat[:: len(matrix) + 1] += 1
    factor, _ = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    inverse: Floats = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    return inverse
