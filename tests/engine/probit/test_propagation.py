import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import norm

from alcore.engine.probit import propagation
from alcore.engine.probit.propagation import NOISE, Sites, propagate
from alcore.engine.probit.vectors import Vectors


def fresh(x, offset, yes):
    return propagate(x, offset, yes, Sites(np.zeros(len(x)), np.zeros(len(x))))


def deviation(posterior, x):
    return posterior.scores(Vectors(x[:, :1], x[:, 1:]))[1]


def problem(answers, dimensions):
    rng = np.random.default_rng(answers)
    x = rng.standard_normal((answers, dimensions)) / np.sqrt(dimensions)
    offset = rng.normal(-0.3, 0.3, answers)
    return x, offset, offset + x @ rng.standard_normal(dimensions) > rng.normal(0, 0.2, answers)


def dense_propagation(kernel, offset, yes, noise):
    """Textbook sequential EP on the scores, with a full inverse after each site."""
    precision, shift = np.zeros((2, len(yes)))
    mean, covariance = offset, kernel
    for i in list(range(len(yes))) * 20:
        v = 1 / (1 / covariance[i, i] - precision[i])
        m = v * (mean[i] / covariance[i, i] - shift[i])
        sign, s = 2.0 * yes[i] - 1, np.sqrt(v + noise)
        z = sign * m / s
        ratio = np.exp(-z * z / 2) / np.sqrt(2 * np.pi) / ndtr(z)
        tilted_mean, tilted_variance = (
            m + sign * v * ratio / s,
            v - v**2 * ratio * (z + ratio) / s**2,
        )
        precision[i] = 1 / tilted_variance - 1 / v
        shift[i] = tilted_mean / tilted_variance - m / v
        covariance = np.linalg.solve(np.eye(len(yes)) + kernel * precision, kernel)
        mean = offset + covariance @ (shift - precision * offset)
    return mean, covariance


@pytest.mark.parametrize(("answers", "dimensions"), [(1, 4), (12, 30), (10, 10), (40, 6)])
def test_both_spaces_match_dense_sequential_propagation(answers, dimensions):
    x, offset, yes = problem(answers, dimensions)
    posterior = fresh(x, offset, yes)
    mean, covariance = dense_propagation(x @ x.T, offset, yes, posterior.noise)
    assert offset + x @ posterior.mean == pytest.approx(mean, abs=2e-3)
    assert posterior.spread(x) @ x.T == pytest.approx(covariance, abs=2e-3)
    variance = deviation(posterior, x) ** 2 - posterior.noise
    assert variance == pytest.approx(covariance.diagonal(), abs=2e-3)


def test_the_posterior_matches_sampling():
    x, offset, yes = problem(8, 3)
    weights = np.random.default_rng(0).standard_normal((200_000, 3))
    posterior = fresh(x, offset, yes)
    scores = (2 * yes - 1) * (offset + weights @ x.T)
    likelihood = norm.cdf(scores / np.sqrt(posterior.noise)).prod(axis=1)
    assert posterior.mean == pytest.approx(np.average(weights, 0, likelihood), abs=0.03)
    assert posterior.spread(np.eye(3)) == pytest.approx(
        np.cov(weights.T, aweights=likelihood), abs=0.05
    )


@pytest.mark.parametrize("share_of_yeses", [0, 0.02, 0.5])
def test_a_thousand_answers_about_near_copies_come_to_rest(share_of_yeses):
    rng = np.random.default_rng(0)
    x = 1 + 0.01 * rng.standard_normal((1000, 2))
    offset, yes = np.full(1000, -1.5), rng.random(1000) < share_of_yeses
    first = fresh(x, offset, yes)
    again = propagate(x, offset, yes, first.sites)
    assert again.mean == pytest.approx(first.mean, abs=0.01)
    chance = ndtr((offset + x @ first.mean) / deviation(first, x))
    assert chance.mean() == pytest.approx(yes.mean(), abs=0.01)


@pytest.mark.parametrize("noise", [NOISE / 5, 1.0])
def test_many_answers_show_the_noise(noise):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((600, 40)) / np.sqrt(40)
    yes = x @ rng.standard_normal(40) > rng.normal(0, np.sqrt(noise), 600)
    assert np.log(fresh(x, np.zeros(600), yes).noise / noise) == pytest.approx(0, abs=0.8)


@pytest.mark.parametrize("yeses", [0, 1, 60])
@pytest.mark.parametrize("answers", [200, 400])
def test_sweeps_that_move_only_the_means_change_nothing_but_the_time(monkeypatch, answers, yeses):
    rng = np.random.default_rng(0)
    clusters = rng.standard_normal((10, 250))[rng.integers(10, size=answers)]
    x = (clusters + 0.3 * rng.standard_normal(clusters.shape)).astype(np.float32) / 16.5
    x[:, -1] = 1
    offset, yes = np.full(answers, -1.5), x[:, 0] >= np.sort(np.r_[x[:, 0], 9])[-1 - yeses]
    quick = fresh(x, offset, yes)
    monkeypatch.setattr(propagation, "RESTS", 0)
    plain = fresh(x, offset, yes)
    assert ndtr(quick.held_out) == pytest.approx(ndtr(plain.held_out), abs=3e-3)
    assert x @ quick.mean == pytest.approx(x @ plain.mean, abs=0.02)
