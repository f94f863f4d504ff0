import weakref
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from alcore.formats.replies import WORDS
from alcore.project import curves
from alcore.project.beliefs import Beliefs
from alcore.project.gauge import Gauge
from alcore.project.log import REPLIES, Action, Log, Undo
from alcore.project.pool import Pool
from alcore.project.questions import Questions
from tests.shapes import LABELS, table, triples

STEP = st.tuples(st.integers(1, 2), st.integers(1, 2), st.sampled_from(REPLIES)) | st.integers(0, 9)


def test_an_action_sent_twice_is_stored_once(project):
    log, action = Log(project.store), Action(1, 1, {1: "yes"})
    log.append([action, action])
    log.append([action])
    assert [past.key for past in log.latest(9)] == [action.key]


def test_an_undo_holds_against_an_action_that_arrives_late_or_again(project):
    log, action = Log(project.store), Action(1, 1, {1: "yes"})
    log.append([Undo(action.key)])
    log.append([action])
    assert triples(project) == []


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(batches=st.lists(st.lists(STEP, max_size=3), max_size=5))
def test_following_the_log_step_by_step_equals_the_plain_rule(project, batches):
    """A step is an answer, or the place of an earlier one to undo."""
    log = Log(project.store)
    log.append([Undo(past.key) for past in log.latest(99)])
    beliefs, live = Beliefs(project.store, Pool.load(project.store)), []
    for batch in batches:
        for step in batch:
            if isinstance(step, tuple):
                live.append(Action(step[0], step[1], {step[1]: step[2]}))
                log.append(live[-1:])
            elif live:
                log.append([Undo(live.pop(step % len(live)).key)])
        beliefs.catch_up()

    expected = {}
    for action in sorted(live, key=lambda action: action.answers[action.label] != "skip"):
        expected[f"{action.item - 1:02}.png", LABELS[action.label - 1]] = action.answers[
            action.label
        ]
    believed = {
        (item.name, label): (WORDS[reply] if reply >= 0 else None, chance)
        for item, chances, _, replies in zip(beliefs.pool.items, *table(beliefs), strict=True)
        for label, reply, chance in zip(LABELS, replies, chances, strict=True)
        if reply >= 0 or chance in (0, 1)
    }
    assert {(item, label): answer for item, label, answer in triples(project)} == expected
    assert {pair: answer for pair, (answer, _) in believed.items()} == expected
    for answer, chance in believed.values():
        assert chance == {"yes": 1, "no": 0}[answer] if answer != "skip" else 0 < chance < 1


def test_accuracy_is_measured_only_where_the_truth_is_known(project, tmp_path):
    assert Gauge(Beliefs(project.store, Pool.load(project.store))).reading().measured is None
    (tmp_path / "part.csv").write_text("item,circle\n00.png,1\n01.png,0\n02.png,1\n")
    project.set_truth(tmp_path / "part.csv")
    for item, answer in {"00.png": True, "01.png": False, "02.png": False, "03.png": True}.items():
        project.answer(item, "circle", answer)
    reading = Gauge(Beliefs(project.store, Pool.load(project.store))).reading()
    assert reading.measured == pytest.approx(2 / 3)


@pytest.mark.parametrize(("hours", "standing"), [(-1, "no"), (1, "yes")])
def test_an_answer_delivered_late_loses_but_a_clock_set_back_changes_nothing(
    project, hours, standing
):
    log, now = Log(project.store), datetime.now(UTC)
    beliefs = Beliefs(project.store, Pool.load(project.store))
    log.append([Action(1, 1, {1: "no"}, time=now + timedelta(hours=hours))])
    beliefs.catch_up()
    log.append([Action(1, 1, {1: "yes"}, time=now - timedelta(hours=2))])
    beliefs.catch_up()
    assert triples(project) == [("00.png", "circle", standing)]
    assert WORDS[table(beliefs).replies[0, 0]] == standing


def test_giving_the_same_truth_again_keeps_the_measured_curve(project, tmp_path):
    project.set_truth(tmp_path / "truth.csv")
    curves.record(project.store, 0, curves.Reading(9, 0.1, 0.2))
    project.set_truth(tmp_path / "truth.csv")
    assert curves.read(project.store, 9).readings == [(0, (9, 0.1, 0.2))]


def test_long_curves_are_thinned_count_what_stands_and_end_on_the_last_answer(project):
    log, actions = Log(project.store), [Action(1, 1, {1: "yes"}, gain=n) for n in range(1, 101)]
    log.append([*actions, Undo(actions[0].key), Undo(actions[-1].key)])
    with project.store.transaction(write=True) as db:
        db.execute("INSERT INTO readings SELECT id, id, 0.5, NULL FROM actions")
    drawn = curves.read(project.store, 10)
    assert drawn.actions == 98
    assert drawn.gains == [(n, 1, n + 1) for n in range(89, 99)]
    assert drawn.readings == [(n, (n + 1, 0.5, None)) for n in range(8, 99, 10)]


def test_a_learner_that_is_dropped_frees_its_memory_with_no_collection(project):
    questions = Questions(Beliefs(project.store, Pool.load(project.store)))
    questions.pairs(3)
    vectors = weakref.ref(questions.beliefs.learner._model.pool)
    del questions
    assert vectors() is None
