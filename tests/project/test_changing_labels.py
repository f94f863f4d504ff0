import shutil
from datetime import UTC, datetime
from itertools import product

import pytest

from alcore import AlcoreError, Project
from alcore.project.log import Action, Log, Undo
from tests.shapes import LABELS, command, read_csv, triples

STATES = ("yes", "no", "skip", None)
CASES = {f"{n:02}.png": replies for n, replies in enumerate(product(STATES, STATES))}


def answer_every_case(project):
    for item, replies in CASES.items():
        for label, reply in zip(("circle", "square"), replies, strict=True):
            if reply:
                project.answer(item, label, reply)


def replies_to(project, name):
    return {item: reply for item, label, reply in triples(project) if label == name}


def test_a_new_label_starts_unknown_and_is_asked_about(project):
    project.answer_item("00.png", dict.fromkeys(LABELS, False))
    project.ask()
    project.add_label(" red  ", "any shade")
    assert project.labels == [*LABELS, "red"]
    assert Project.open(project.path).descriptions["red"] == "any shade"
    assert replies_to(project, "red") == {}
    assert ("00.png", "red") in [question[:2] for question in project.ask(100)]


def test_answers_and_description_follow_a_rename(project, tmp_path):
    project.answer("00.png", "circle", True)
    project.describe_label("circle", "round")
    project.rename_label("CIRCLE", "disc")
    project.rename_label("dark", "Dark")
    assert project.descriptions == {"disc": "round", "square": "", "Dark": ""}
    project.export(tmp_path / "table.csv")
    first = read_csv(tmp_path / "table.csv")[0]
    assert (first["disc"], first["disc source"]) == ("1", "answer")


@pytest.mark.parametrize("into", ["shape", "circle"])
def test_a_merged_label_is_yes_if_any_part_was_and_no_only_if_all_were(project, into):
    answer_every_case(project)
    project.merge_labels(["circle", "square"], into)
    assert project.labels == ["dark", into]
    assert replies_to(project, into) == {
        item: "yes" if "yes" in replies else "no"
        for item, replies in CASES.items()
        if "yes" in replies or replies == ("no", "no")
    }


def test_a_merge_keeps_who_answered_and_when_but_makes_no_audit_answer(project, monkeypatch):
    item, log = project.store.item_id("00.png"), Log(project.store)
    for label, annotator in ((1, "first"), (2, "second")):
        monkeypatch.setenv("LOGNAME", annotator)
        time = datetime(2020, 1, label, tzinfo=UTC)
        log.append([Action(item, label, {label: "no"}, time=time, chance=0.1)])
    monkeypatch.setenv("LOGNAME", "merger")
    project.merge_labels(["circle"], "square")
    (answer,) = log.standing()
    assert (answer.annotator, answer.time[:10], answer.chance) == ("second", "2020-01-02", None)


def test_a_merge_joins_answers_given_about_copies_of_one_file(project, tmp_path):
    (tmp_path / "copies").mkdir()
    for name in ("00.png", "copy.png"):
        shutil.copy(project.source / "00.png", tmp_path / "copies" / name)
    twins = Project.create(tmp_path / "twins", tmp_path / "copies", LABELS)
    twins.answer("00.png", "circle", False)
    twins.answer("copy.png", "square", False)
    twins.merge_labels(["circle", "square"], "shape")
    assert list(replies_to(twins, "shape").values()) == ["no"]


def test_the_truth_is_merged_by_the_same_rule(project, tmp_path):
    (tmp_path / "truth.csv").write_text("item,circle,dark\n00.png,1,\n01.png,0,0\n02.png,0,\n")
    project.set_truth(tmp_path / "truth.csv")
    project.merge_labels(["circle", "dark"], "either")
    merged, name = project.store.label_id("either"), project.store.item_name
    truth = {name(item): value for item, label, value in project.store.truth() if label == merged}
    assert truth == {"00.png": 1, "01.png": 0}


@pytest.mark.parametrize("undone", ["a", "b", "c"])
def test_undoing_any_answer_that_a_merged_no_rests_on_takes_it_back(project, undone):
    item, log = project.store.item_id("00.png"), Log(project.store)
    log.append([Action(item, n, {n: "no"}, key=key) for n, key in enumerate("abc", 1)])
    project.merge_labels(["circle", "square"], "shape")
    project.merge_labels(["shape", "dark"], "anything")
    assert triples(project) == [("00.png", "anything", "no")]
    log.append([Undo(undone)])
    assert triples(project) == []


def test_a_merged_answer_that_is_taken_back_alone_takes_its_parts_along(project):
    project.answer_item("00.png", {"circle": True, "dark": False})
    project.merge_labels(["circle", "square"], "shape")
    project.take_back(project.history(label="shape")[0], alone=True)
    project.unmerge_label("shape")
    assert triples(project) == [("00.png", "dark", "no")]


def test_undoing_merges_gives_back_exactly_what_was_there(project):
    answer_every_case(project)
    before = project.answers()
    project.merge_labels(["square"], "circle")
    project.merge_labels(["circle", "dark"], "anything")
    assert project.removed_labels == []
    assert project.unmerge_label("anything") == project.unmerge_label("circle") == 0
    assert (project.labels, project.answers(), project.removed_labels) == (LABELS, before, [])


def test_answers_given_after_a_merge_survive_its_undoing(project):
    project.answer("00.png", "circle", True)
    project.merge_labels(["circle", "square"], "shape")
    project.answer("00.png", "shape", False)
    project.answer("01.png", "shape", True)
    assert project.unmerge_label("shape") == 1
    assert triples(project) == [("00.png", "circle", "no"), ("00.png", "square", "no")]
    project.restore_label("shape")
    assert replies_to(project, "shape") == {"00.png": "no", "01.png": "yes"}


def test_a_removed_label_is_gone_everywhere_until_it_is_restored(project):
    answer_every_case(project)
    before = project.answers()
    project.remove_label("circle")
    assert project.removed_labels == ["circle"]
    assert {question.label for question in project.ask(100)} == {"square", "dark"}
    assert project.answers() == [row for row in before if row.label != "circle"]
    project.add_label("Circle")
    assert replies_to(project, "Circle") == {}
    with pytest.raises(AlcoreError, match="rename that one first"):
        project.restore_label("circle")
    project.rename_label("Circle", "ring")
    project.restore_label("circle")
    assert project.answers() == before


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("add_label", ["DARK"], 'has a label "dark" already'),
        ("add_label", ["dark source"], 'column "dark source"'),
        ("add_label", [" "], "No label is given"),
        ("add_labels", [["red", "dark"]], "already"),
        ("describe_label", ["dark", "x" * 501], "over 500 characters"),
        ("rename_label", ["circle", "square"], "or merge the two"),
        ("rename_label", ["oval", "egg"], 'no label "oval"'),
        ("merge_labels", [["circle", "Circle"], "round"], "two different labels"),
        ("merge_labels", [["circle", "square"], "item"], 'column "item"'),
        ("unmerge_label", ["circle"], "not made by merging"),
        ("restore_label", ["circle"], "has been removed"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(project, method, arguments, cause):
    revision = project.store.revision()
    with pytest.raises(AlcoreError, match=cause):
        getattr(project, method)(*arguments)
    assert (project.labels, project.store.revision()) == (LABELS, revision)


def test_the_last_label_stays(project):
    project.remove_label("circle")
    project.remove_label("square")
    with pytest.raises(AlcoreError, match="only label"):
        project.remove_label("dark")
    assert project.labels == ["dark"]


def test_the_commands_make_each_change_and_ask_before_removing(project):
    def labels(name, *arguments, typed=""):
        return command("labels", name, project.path, *arguments, typed=typed)

    project.answer("00.png", "circle", True)
    labels("add", "red", "any shade")
    labels("rename", "dark", "black")
    labels("describe", "black", "behind the shape")
    labels("merge", "circle", "square", "--into", "shape")
    for typed in ("n\n", ""):
        with pytest.raises(AlcoreError, match="Nothing was removed"):
            labels("remove", "red", typed=typed)
    labels("remove", "red", typed="y\n")
    assert labels("list").splitlines() == [
        "black: behind the shape (0 yes, 0 no)",
        "shape (1 yes, 0 no; merged from circle, square)",
        "Removed: red",
    ]
    labels("restore", "red")
    labels("unmerge", "shape")
    labels("remove", "square", "--yes")
    assert project.labels == ["circle", "black", "red"]


def test_outside_examples_follow_a_merge_and_its_undoing(project):
    project.add_example("circle", project.source / "00.png")
    project.merge_labels(["circle", "square"], "shape")
    assert project.examples == [("shape", "00.png")]
    project.unmerge_label("shape")
    assert project.examples == [("circle", "00.png")]


def test_the_truth_of_labels_that_are_gone_breaks_nothing_and_comes_back(project, tmp_path):
    project.set_truth(tmp_path / "truth.csv")
    before = project.store.truth()
    project.merge_labels(["circle", "square"], "shape")
    project.remove_label("dark")
    assert {question.label for question in project.ask(5)} == {"shape"}
    project.unmerge_label("shape")
    project.restore_label("dark")
    assert project.store.truth() == before


def test_descriptions_typed_with_the_labels_are_kept(project, tmp_path):
    made = Project.create(tmp_path / "new", project.source, "sea: water, too\nsky", encode=False)
    assert made.descriptions == {"sea": "water, too", "sky": ""}


def test_imported_answers_keep_their_annotator_through_a_merge_and_go_with_their_import(
    project, tmp_path
):
    (tmp_path / "earlier.csv").write_text(
        "item,label,answer,annotator,time\n"
        "00.png,circle,yes,first,2020-01-01T00:00:00.000+00:00\n"
        "01.png,circle,no,first,2020-01-01T00:00:00.000+00:00\n"
    )
    project.import_answers(tmp_path / "earlier.csv")
    project.answer("01.png", "square", False)
    project.merge_labels(["circle", "square"], "shape")
    yes, no = project.answers()
    assert (yes.answer, yes.annotator, yes.time[:4], no.answer) == ("yes", "first", "2020", "no")
    project.undo_import()
    assert project.answers() == []


def test_what_an_undone_import_had_replaced_stands_again_in_a_merged_label(project, tmp_path):
    project.answer("00.png", "circle", True)
    project.answer_item("01.png", dict.fromkeys(LABELS, False))
    (tmp_path / "s.csv").write_text("item,circle,square,dark\n00.png,0,0,0\n01.png,1,0,0\n")
    project.import_answers(tmp_path / "s.csv", replace=True)
    project.merge_labels(["circle", "square"], "shape")
    project.merge_labels(["shape", "dark"], "anything")
    assert replies_to(project, "anything") == {"00.png": "no", "01.png": "yes"}
    project.undo_import()
    assert replies_to(project, "anything") == {"00.png": "yes", "01.png": "no"}


def test_undoing_one_answer_of_a_grid_takes_back_the_merged_no_that_rested_on_it(project):
    for label in "circle", "square":
        project.answer_items(label, {"00.png": False, "01.png": False})
    project.merge_labels(["circle", "square"], "shape")
    project.answer("02.png", "shape", True)
    project.unmerge_label("shape")
    (given,) = (g for g in project.history(label="circle") if g.item == "00.png")
    project.take_back(given, alone=True)
    project.restore_label("shape")
    merged = [(item, answer) for item, label, answer in triples(project) if label == "shape"]
    assert merged == [("01.png", "no"), ("02.png", "yes")]


def test_a_name_that_is_no_text_is_an_unknown_label(project):
    with pytest.raises(AlcoreError, match="has no label"):
        project.answer("00.png", "caf\udce9", True)
