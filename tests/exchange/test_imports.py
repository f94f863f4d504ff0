"""What an import does to a project, and undoing it."""

import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alcore import AlcoreError
from alcore.formats import found
from alcore.formats.replies import WORDS
from alcore.project import curves, imports
from alcore.project.log import Action, Log, Undo
from tests.shapes import command, triples

SHEET = "item,fox,bare soil,owl\n007,1,0,1\n=x,0,skip,0\n"


def dump(project):
    with project.store.transaction() as db:
        return list(db.iterdump())


def test_importing_twice_changes_nothing_even_after_a_correction(survey, save):
    survey.import_answers(save(SHEET), add_labels=True)
    survey.answer("a/007.jpg", "fox", False)
    before = dump(survey)
    summary = survey.import_answers(save(SHEET), add_labels=True)
    assert (summary.answers, summary.same, summary.differing) == (0, 5, 1)
    assert dump(survey) == before


def test_a_different_answer_is_kept_and_shown_or_on_request_replaced_until_undone(survey, save):
    survey.answer_item("a/007.jpg", {"fox": False, "bare soil": "skip"})
    survey.answer("=x.jpg", "bare soil", True)
    before = triples(survey)
    old = "item,label,answer,time\n007,fox,yes,2001-01-01\n007,bare soil,no,\n=x,bare soil,skip,\n"
    summary = survey.import_answers(save(old))
    assert summary.differences == [("a/007.jpg", "fox", "no", "yes")]
    assert [reply for _, _, reply in triples(survey)] == ["no", "yes", "no"]
    assert survey.import_answers(save(old), replace=True).answers == 1
    assert survey.answers()[-1][:3] == ("a/007.jpg", "fox", "yes")
    assert survey.answers()[-1].time == "2001-01-01"
    survey.undo_import(1)
    survey.undo_import()
    assert triples(survey) == before


def test_a_file_that_contradicts_itself_counts_only_where_its_times_decide(survey, save):
    rows = [
        "007,fox,yes,2024-05-02T10:00",
        "007,fox,no,2024-05-01T10:00",
        "007,fox,skip,2024-05-03T10:00",
        "=x,fox,yes,",
        "=x,fox,no,2024-05-01T10:00",
    ]
    summary = survey.import_answers(save("\n".join(["item,label,answer,time", *rows])))
    assert triples(survey) == [("a/007.jpg", "fox", "yes")]
    assert summary.contradictions == ["a/007.jpg (fox)", "=x.jpg (fox)"]


def test_an_import_is_one_step_that_the_undo_key_passes_over(survey, save):
    survey.answer("b/IMG_1.jpg", "fox", True)
    survey.import_answers(save(SHEET))
    assert curves.read(survey.store, 9).actions == 2
    assert Log(survey.store).last_action() == 2
    assert survey.undo()
    assert not survey.undo()
    assert len(triples(survey)) == 4


def test_the_learner_follows_an_import_and_its_undoing(survey, save):
    assert len(survey.ask(99)) == 12
    survey.import_answers(save(SHEET))
    assert len(survey.ask(99)) == 8
    survey.undo_import()
    assert len(survey.ask(99)) == 12


def test_labels_from_the_header_go_with_the_import_unless_they_are_in_use(survey, save):
    file = save("item,owl,Hare,mole\n007,1,0,1\n")
    summary = survey.import_answers(file, add_labels=["owl", "hare"])
    assert (summary.added_labels, summary.unknown_labels) == (["owl", "Hare"], ["mole"])
    assert triples(survey) == [("a/007.jpg", "owl", "yes"), ("a/007.jpg", "Hare", "no")]
    survey.answer("=x.jpg", "Hare", True)
    assert survey.undo_import().kept_labels == ["Hare"]
    assert survey.labels == ["fox", "bare soil", "Hare"]
    assert triples(survey) == [("=x.jpg", "Hare", "yes")]


def test_a_dry_run_says_what_the_import_then_does(survey, save):
    before = dump(survey)
    foreseen = survey.import_answers(save(SHEET), add_labels=True, dry_run=True)
    assert dump(survey) == before
    assert survey.import_answers(save(SHEET), add_labels=True) == foreseen


def test_an_import_that_fails_midway_changes_nothing(survey, save, monkeypatch):
    def fill_the_disk(db, *arguments):
        insert(db, *arguments)
        error = sqlite3.OperationalError()
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    before, insert = dump(survey), imports._insert
    monkeypatch.setattr(imports, "_insert", fill_the_disk)
    with pytest.raises(AlcoreError, match="disk is full"):
        survey.import_answers(save(SHEET), add_labels=True)
    assert dump(survey) == before


@pytest.mark.parametrize("text", [SHEET, "item,fox,bare soil\n007,x,\n=x,,\n"])
def test_too_many_answers_are_refused(survey, save, monkeypatch, text):
    monkeypatch.setattr(found, "MAX_ANSWERS", 3)
    with pytest.raises(AlcoreError, match="limit of 3 answers"):
        survey.import_answers(save(text), unmarked="no")


def test_one_action_answers_several_items_and_is_undone_whole(survey):
    burst = Action(2, 1, {1: "yes"}, others={1: {1: "yes"}, 3: {1: "no", 2: "no"}})
    Log(survey.store).append([burst, burst])
    assert len(triples(survey)) == 4
    assert triples(survey)[-1] == ("a/IMG_1.jpg", "fox", "yes")
    assert survey.undo()
    assert triples(survey) == []


def test_the_commands_say_all_that_happened(survey, save):
    def run(name, *arguments):
        return command(name, survey.path, *arguments)

    survey.answer("a/007.jpg", "fox", False)
    file = save(SHEET + "z.jpg,1,1,1\n")
    assert "Would import 3 answers" in run("import", file, "--dry-run")
    said = run("import", file)
    for part in [
        "Imported 3 answers about 2 items: 0 yes, 2 no, 1 skipped.",
        "kept; --replace",
        "a/007.jpg, fox: no here, yes in the file",
        "owl. They are left out; --add-labels",
        "(1): z.jpg",
    ]:
        assert part in said
    assert "Nothing is changed" in run("import", file)
    assert "earlier.csv: 3 answers" in run("imports")
    assert "Took back 3 answers from earlier.csv" in run("imports", "--undo")
    assert "No import" in run("imports")
    assert "most COCO readers" in run("export", file.with_name("c.json"), "--format", "coco")


@given(
    st.lists(st.tuples(st.integers(1, 4), st.integers(1, 2), st.sampled_from(WORDS), st.booleans()))
)
def test_the_standing_answers_follow_the_plain_rule_for_all_items_and_for_one(make, steps):
    log = Log(make(["a", "b", "c", "d"], twins=["b", "d"]).store)
    actions = [Action(item, label, {label: reply}) for item, label, reply, _ in steps]
    log.append(
        [*actions, *(Undo(a.key) for a, step in zip(actions, steps, strict=True) if step[3])]
    )
    plain = {}
    for item, label, reply, undone in steps:
        pair = 2 if item == 4 else item, label
        if not undone and (reply != "skip" or plain.get(pair, ("skip",))[-1] == "skip"):
            plain[pair] = item, label, reply
    assert {answer[1:4] for answer in log.standing()} == set(plain.values())
    assert {a[1:4] for a in log.standing(4)} == {a for a in plain.values() if a[0] in (2, 4)}
