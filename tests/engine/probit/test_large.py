"""The shortcuts for large pools, on pools made large by shrinking the sample and the window."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.special import ndtr

from alcore import Learner
from alcore.engine import embedding, estimates
from alcore.engine.arrays import entropy
from alcore.engine.metrics import f1_by_label, macro_f1
from alcore.engine.probit import fit, items, pairs, window
from alcore.engine.strategies import STRATEGIES


@pytest.fixture(autouse=True)
def shrunk(monkeypatch):
    monkeypatch.setattr(embedding, "ANCHORS", 100)
    monkeypatch.setattr(window, "WINDOW", 64)
    monkeypatch.setattr(window, "PAUSE", 4)
    monkeypatch.setattr(pairs, "SCREENED", 16)


def taught(world, answers=40, **options):
    learner, rng = (
        world.learner(label_vectors=world.label_vectors, **options),
        np.random.default_rng(1),
    )
    for label in world.labels[:-1]:
        world.answer(learner, [(item, label) for item in rng.choice(len(world.truth), answers)])
    return learner


@pytest.fixture(params=["dense", "with words"])
def world(request, make_world):
    world = make_world(items=400)
    if request.param == "dense":
        return world
    words = world.truth ^ (np.random.default_rng(0).random(world.truth.shape) < 0.1)
    vectors = np.hstack([world.label_vectors, np.eye(4)])
    return world._replace(
        features=sparse.csr_array(np.hstack([world.features, words])), label_vectors=vectors
    )


def test_what_is_kept_for_the_anchors_equals_what_is_worked_out_for_any_item(world):
    learner = taught(world)
    world.play(learner, 8)
    untouched = np.flatnonzero(~learner.answered(range(400)).any(axis=1))
    anchors = np.intersect1d(untouched, learner._model.sample)
    for rows in anchors, untouched:
        plain = learner.predict(world.features[rows])
        assert learner.probabilities(rows) == pytest.approx(plain, abs=1e-3)


def test_the_crowd_is_the_sum_of_each_labels_claims(world):
    model = taught(world)._model
    fits, everything = [model.fit(label) for label in range(3)], model.pool.describe(np.arange(400))
    claims = [
        np.maximum(2 * ndtr(f.means(everything)[1] / f.deviation.mean()) - 1, 0) for f in fits
    ]
    assert model._crowd.guessed(everything) == pytest.approx(sum(claims), abs=1e-4)
    for claim, each in zip(claims, fits, strict=True):
        claim[each.answers.items] = each.answers.yes
    total = model._crowd.guessed(everything) + model._crowd.corrections(everything)
    assert total == pytest.approx(sum(claims), abs=1e-4)


def test_the_table_agrees_with_the_belief_that_chooses_even_for_a_label_with_no_answer(world):
    learner = taught(world)
    model, every = learner._model, np.arange(400)
    margins, _ = model.margins(model.pool.describe(every), np.arange(4))
    for label, margin in enumerate(margins):
        belief = model.belief(label, every)
        open_ = belief.unanswered
        assert ndtr(margin[belief.items[open_]]) == pytest.approx(belief.chance[open_], abs=1e-3)


@pytest.mark.parametrize("model", ["probit", "compressed"])
def test_some_rows_and_columns_are_those_of_the_table(world, model):
    learner, rows = taught(world, model=model), [399, 3, 3, 120]
    named, table = [world.labels[3], world.labels[1]], learner.probabilities()
    assert learner.probabilities(rows) == pytest.approx(table[rows], abs=1e-3)
    assert learner.probabilities(labels=named) == pytest.approx(table[:, [3, 1]], abs=1e-3)
    assert learner.probabilities(rows, named[1]) == pytest.approx(table[rows, 1:2], abs=1e-3)
    assert learner.probabilities([]).shape == (0, 4)


def test_forgetting_smoothed_vectors_changes_nothing(world, monkeypatch):
    table = taught(world).probabilities()
    monkeypatch.setattr(items, "KEPT", 50 * 20)
    assert taught(world).probabilities() == pytest.approx(table, abs=1e-4)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_open_pair_is_asked_once_and_asking_again_gives_the_same(make_world, strategy):
    world = make_world(items=150, labels=2)
    learner = world.learner(strategy=strategy)
    answered = {told[:2] for told in world.play(learner, 12)}
    first = learner.ask(6)
    learner.close(range(0, 150, 3))
    asked = [question[:2] for question in learner.ask(1000, exclude=first)]
    everything = {(item, label) for item in range(150) if item % 3 for label in world.labels}
    assert sorted(asked) == sorted(everything - answered - {question[:2] for question in first})
    assert [question[:2] for question in learner.ask(8, exclude=first)] == asked[:8]


@pytest.mark.parametrize("model", ["probit", "compressed"])
def test_a_closed_item_is_never_asked_about_but_can_be_told(make_world, model):
    world = make_world(items=6, labels=2)
    learner = world.learner(model=model)
    learner.tell(0, "label 0", True)
    learner.close([0, 1, 2, 3])
    learner.tell(1, "label 0", False)
    learner.forget(0, "label 0")
    assert sorted(q.item for q in learner.ask(99, exclude=[(2, "label 1")])) == [4, 4, 5, 5]
    assert {pick.item for pick in learner.ask_items(9)} == {4, 5}
    assert learner.ask_about(2) == []
    assert learner.probabilities([1])[0, 0] == 0


def test_every_item_comes_into_view(make_world):
    view = make_world(items=400).learner()._model._pairs._window
    windows = [view.items(answers) for answers in range(50)]
    assert set(np.concatenate(windows)) == set(range(400))
    assert all(len(set(each)) == window.WINDOW for each in windows)
    assert (windows[3] != windows[4]).sum() == window.WINDOW // 2


def test_a_window_learns_about_as_well_as_the_whole_pool(make_world, monkeypatch):
    world, scores = make_world(items=1000), []
    for size, screened in (64, 16), (1000, 1000):
        monkeypatch.setattr(window, "WINDOW", size)
        monkeypatch.setattr(pairs, "SCREENED", screened)
        learner = world.learner(label_vectors=world.label_vectors)
        for _ in range(30):
            world.answer(learner, learner.ask(4))
        scores.append(macro_f1(world.truth, learner.decisions()))
    assert scores[0] > max(0.85, scores[1] - 0.04)


def test_absorbed_answers_come_close_to_a_full_fit_and_then_give_way_to_one(make_world):
    world = make_world(items=600, labels=2, noise=1.5)
    grown, label = world.learner(), world.labels[0]
    told = world.answer(grown, [(item, label) for item in range(200)])

    def distance():
        rebuilt = world.learner()
        for answer in told:
            rebuilt.tell(*answer)
        return np.abs(rebuilt.probabilities() - grown.probabilities())[:, 0]

    absorbed = []
    for item in range(200, 240):
        grown.probabilities([0])
        told += world.answer(grown, [(item, label)])
        now = grown._model.fit(0)
        absorbed.append(len(now.answers.items) - len(now.settled.items))
        if absorbed[-1] == 12:
            assert distance().mean() < 0.01 and distance().max() < 0.1
        if not absorbed[-1]:
            assert distance().max() < 0.005
    assert 12 <= max(absorbed) <= 200 * fit.GROWTH and 0 in absorbed


def test_the_estimates_from_a_sample_are_near_those_of_the_table(make_world, monkeypatch):
    monkeypatch.setattr(embedding, "ANCHORS", 500)
    monkeypatch.setattr(estimates, "LABELS", 8)
    world = make_world(items=2000, dimensions=32, labels=16)
    learner = taught(world, 60)
    table = learner.probabilities()
    assert learner.uncertainty() == pytest.approx(entropy(table).sum(), rel=0.15)
    f1 = f1_by_label(table, learner.decisions())[:-1].sum() / 16
    assert learner.expected_f1() == pytest.approx(f1, abs=0.05)


def test_labels_cost_next_to_nothing_until_they_are_asked_about():
    rng = np.random.default_rng(0)
    pool, names = rng.standard_normal((5000, 8)), rng.standard_normal((5000, 8))
    tracemalloc.start()
    learner = Learner(pool, map(str, range(5000)), label_vectors=names)
    for item, label, _ in learner.ask(8):
        learner.tell(item, label, True)
    assert learner.ask(4) and learner.ask_about(7) and learner.uncertainty()
    assert learner.probabilities([7]).shape == (1, 5000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * 5000 / 2  # half a byte for each pair


def test_a_label_too_rare_for_the_window_is_looked_for_in_the_whole_pool():
    rng = np.random.default_rng(0)
    pool, name = rng.standard_normal((4000, 32)), rng.standard_normal((1, 32))
    rare = rng.choice(4000, 6, replace=False)
    pool[rare] += 2 * name
    learner, found = Learner(pool, ["rare"], label_vectors=name), set()
    for _ in range(40):  # by then the window has shown a tenth of the pool
        item = learner.ask()[0].item
        learner.tell(item, "rare", item in rare)
        found |= {item} & {*rare}
    assert len(found) >= 5


def test_a_label_with_only_noes_is_fitted_when_it_is_wanted_and_not_before(world):
    lazy, eager = taught(world), taught(world)
    for item in np.flatnonzero(~world.truth[:, 3])[:5]:
        for learner in lazy, eager:
            learner.tell(item, world.labels[3], False)
        eager.probabilities()
    assert lazy.ask(4, labels=world.labels[:3]) == eager.ask(4, labels=world.labels[:3])
    assert 3 not in lazy._model._fits.made
    assert lazy.probabilities() == pytest.approx(eager.probabilities(), abs=2e-3)


def test_a_label_that_loses_its_yeses_crowds_no_other(world):
    learner, never = taught(world), world.learner(label_vectors=world.label_vectors)
    learner.probabilities()
    for doubt in learner.doubts():
        if doubt.label == world.labels[0] and doubt.answer:
            learner.forget(*doubt[:2])
        else:
            never.tell(*doubt[:3])
    assert learner.probabilities() == pytest.approx(never.probabilities(), abs=2e-3)


@pytest.mark.parametrize("earlier", [0, 150])
def test_a_kept_response_to_crowding_stays_close_to_a_fresh_one(make_world, earlier):
    world = make_world(items=600, labels=3)
    grown, rebuilt, (first, *others) = world.learner(), world.learner(), world.labels
    pairs = [(item, first) for item in range(200)]
    pairs += [(item, label) for item in range(200, 200 + earlier) for label in others]
    told = world.answer(grown, pairs)
    grown.probabilities()
    kept = grown._model._responses[0]
    told += world.answer(grown, [(item, label) for item in range(400, 408) for label in others])
    for answer in told:
        rebuilt.tell(*answer)
    distance = np.abs(rebuilt.probabilities() - grown.probabilities())[:, 0]
    assert (grown._model._responses[0] is kept) == bool(earlier)
    assert distance.mean() < 0.003 and distance.max() < 0.1
