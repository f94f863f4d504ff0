import numpy as np
import pytest

from alcore.engine.answers import Column
from alcore.engine.arrays import entropy
from alcore.engine.probit.belief import Belief, Lookahead
from alcore.engine.probit.propagation import Sites, propagate
from alcore.engine.probit.vectors import Vectors


def make_belief(items, answers, sample=None):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((items, 6))
    x = np.column_stack([x / np.linalg.norm(x, axis=1, keepdims=True), np.ones(items)])
    column = Column(np.arange(answers), x[:answers, 0] > 0.3)
    posterior = propagate(
        x[:answers], np.full(answers, -1.5), column.yes, Sites(*np.zeros((2, answers)))
    )
    vectors = Vectors(x[:, :4], x[:, 4:])
    mean, deviation = x @ posterior.mean - 1.5, posterior.scores(vectors)[1]
    parts = vectors.only(slice(sample or items)), vectors.only(slice(sample or items, None))
    return Belief(np.arange(items), *parts, mean, deviation, column, posterior, items)


def covariance(belief):
    x = belief.rows(belief.items)
    return belief.posterior.spread(x) @ x.T


@pytest.mark.parametrize("answers", [0, 4, 15])
def test_gain_matches_sampling_on_a_small_pool(answers):
    belief = make_belief(40, answers)
    noisy = covariance(belief) + belief.posterior.noise * np.eye(40)
    draws = np.random.default_rng(0).multivariate_normal(belief.mean, noisy, 100_000) > 0
    draws = draws[:, answers:]
    for place in np.argsort(-entropy(draws.mean(axis=0)))[:8]:
        yes = draws[:, place]
        left = sum(side.mean() * entropy(draws[side].mean(axis=0)) for side in (yes, ~yes))
        sampled = (entropy(draws.mean(axis=0)) - left).sum()
        assert belief.gain(answers + place) == pytest.approx(sampled, rel=0.05)


def test_a_sample_of_the_pool_gives_about_the_same_gain():
    whole, sampled = make_belief(3000, 15), make_belief(3000, 15, sample=1000)
    item = int(entropy(whole.chance).argmax())
    assert sampled.gain(item) == pytest.approx(whole.gain(item), rel=0.15)


def test_lookahead_matches_the_dense_formula():
    belief = make_belief(40, 10)
    shortlist, dense = np.arange(20, 30), covariance(belief)
    a = belief.sensitivity(np.arange(40))
    lookahead = Lookahead(belief, shortlist, pending=[12, 35])
    lookahead.add(3)
    own = belief.doubt
    for asked in 12, 35, 23:
        own = own * (1 - a[asked] * dense[asked] ** 2 * a)
        dense = dense - a[asked] * np.outer(dense[asked], dense[asked])
    np.fill_diagonal(dense, 0)
    expected = own + 0.5 * a * (dense**2 @ (a * belief.doubt))
    assert lookahead.scores(0.5) == pytest.approx(expected[shortlist], rel=1e-4)
