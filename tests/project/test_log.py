"""What follows the log step by step must equal reading it whole, at a cost that does not grow."""

import sqlite3
import tracemalloc
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alcore import AlcoreError, Project
from alcore.project import annotator
from alcore.project.log import REPLIES, Action, Edit, Log, Position, Undo


def rows(folder, items=4, labels=("fox", "owl")):
    np.save(folder / "rows.npy", np.random.default_rng(0).standard_normal((items, 3)))
    return Project.create(folder / "project", folder / "rows.npy", labels)


@contextmanager
def counting():
    """Work is counted in the steps of SQLite's machine: the list gets an entry for each."""
    connect, steps = sqlite3.connect, []

    def counted(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(lambda: steps.append(1), 1)
        return db

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", counted)
        yield steps


def set_digest(project, item, digest):
    project.store.update_items([project.store.item(item)._replace(digest=digest)])


PAIR = st.tuples(st.integers(1, 4), st.integers(1, 2))
STEP = st.dictionaries(PAIR, st.sampled_from(REPLIES), min_size=1, max_size=3) | st.integers(0, 9)


@settings(max_examples=20)
@given(batches=st.lists(st.lists(STEP, max_size=3), max_size=5))
def test_the_tally_and_the_changes_equal_the_whole_log(tmp_path_factory, batches):
    """A step is some answers, or the place of an earlier step to undo."""
    project = rows(tmp_path_factory.mktemp("log"))
    set_digest(project, 4, project.store.item(2).digest)
    log, live, position, known = Log(project.store), [], Position(), []
    for batch in [[], *batches]:
        for step in batch:
            if isinstance(step, dict):
                live.append(Edit(step))
                log.append(live[-1:])
            elif live:
                log.append([Undo(live.pop(step % len(live)).key)])
        position, stale, answers = log.changes(position)
        known = [a for a in known if stale is not None and a.item not in stale] + answers
        assert sorted(known) == sorted(log.standing())
        counts, found = Counter(a.reply for a in known), {(a.label, a.reply) for a in known}
        missing = [name for n, name in project.store.labels.items() if (n, "yes") not in found]
        assert log.tally() == (counts["yes"], counts["no"], counts["skip"], missing)


def test_the_tally_follows_a_file_that_turns_out_to_be_a_copy_and_a_removed_label(tmp_path):
    project = rows(tmp_path)
    set_digest(project, 4, None)
    log = Log(project.store)
    log.append([Edit({(2, 1): "yes", (2, 2): "yes"}), Edit({(4, 1): "no"})])
    assert log.tally() == (2, 1, 0, [])
    set_digest(project, 4, project.store.item(2).digest)
    assert log.tally() == (1, 1, 0, ["fox"])
    project.remove_label("fox")
    assert log.tally() == (1, 0, 0, [])


def test_the_work_for_an_answer_and_its_undo_does_not_grow_with_the_log(tmp_path):
    log = Log(rows(tmp_path, 600).store)

    def work(item):
        log.tally()
        position, action = log.changes(Position()).position, Action(item, 1, {1: "yes"})
        with counting() as steps:
            for entry in action, Undo(action.key):
                log.append([entry])
                position = log.changes(position).position
                log.tally(), log.standing(item), log.latest(5), log.last_action(), log.last_key()
        return len(steps)

    log.append([Action(item, 1, {1: "no"}) for item in range(3, 13)])
    few = work(1)
    more = [Action(item, 1, {1: "no", 2: "no"}) for item in range(13, 600)]
    log.append([*more, *(Undo(action.key) for action in more[:300])])
    assert work(2) < 1.1 * few


def test_settling_merging_and_undoing_take_work_in_step_with_the_labels(tmp_path_factory):
    def work(n):
        project = rows(folder := tmp_path_factory.mktemp("many"))
        labels = [f"label {k}" for k in range(n)]
        (folder / "a.csv").write_text(f"item,{','.join(labels)}\n1{',0' * n}\n")
        project.import_answers(folder / "a.csv", add_labels=True)
        with counting() as steps:
            project.settle({("2", label): True for label in labels})
            project.undo()
            project.merge_labels(labels, "any")
            project.unmerge_label("any")
            project.undo_import()
        assert project.labels == ["fox", "owl"]
        return len(steps)

    assert work(200) < 4.4 * work(50)


def test_counting_the_answers_takes_no_memory_for_pairs_that_have_none(tmp_path):
    project = rows(tmp_path, 5000, [f"label {n}" for n in range(4000)])
    project.answer_items("label 7", {str(item): item % 2 == 0 for item in range(30)})
    tracemalloc.start()
    summary = project.label_summary("label 7")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (summary.yes, summary.no) == (15, 15)
    assert peak < 5000 * 4000 / 2


def test_an_audit_answer_stays_one_when_it_is_changed(tmp_path):
    log = Log(rows(tmp_path).store)
    log.append([Action(1, 1, {1: "yes"}, chance=0.25), Edit({(1, 1): "no", (1, 2): "no"})])
    assert [(a.reply, a.chance) for a in log.standing()] == [("no", 0.25), ("no", None)]
    log.append([Action(1, None, {1: "yes", 2: "yes"})])
    assert [(a.reply, a.chance) for a in log.standing(1)] == [("yes", 0.25), ("yes", None)]


def test_an_edit_is_stored_once_and_only_the_cards_undo_passes_over_it(tmp_path):
    project = rows(tmp_path)
    log, asked = Log(project.store), Action(1, 1, {1: "no"})
    edit = Edit({(2, 1): "yes", (3, 1): "no"}, review=True)
    log.append([asked, edit, edit])
    assert [past.key for past in log.latest(9)] == [asked.key]
    assert project.undo()
    assert [answer.item for answer in log.standing()] == [1]


def test_an_answer_has_the_name_that_was_set_or_else_the_accounts(tmp_path, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: "account")
    project = rows(tmp_path)
    for item, name in enumerate(["  Zoë \n K ", ""]):
        annotator.set_name(name)
        project.answer(str(item), "fox", True)
    assert [answer.annotator for answer in project.answers()] == ["Zoë K", "account"]
    with pytest.raises(AlcoreError, match="shorter"):
        annotator.set_name("x" * 101)
