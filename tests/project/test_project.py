import shutil

import numpy as np
import pytest

from alcore import AlcoreError, Project
from tests.shapes import LABELS, read_csv, snapshot, triples


def test_answers_are_there_on_reopening(project):
    project.answer("00.png", "circle", True)
    project.answer("01.png", "circle", np.False_)
    project.answer("02.png", "dark", "skip")
    reopened = Project.open(project.path)
    assert triples(reopened) == [
        ("00.png", "circle", "yes"),
        ("01.png", "circle", "no"),
        ("02.png", "dark", "skip"),
    ]
    status = reopened.status()
    assert (status.items, status.answers, status.yes, status.no, status.skipped) == (24, 3, 1, 1, 1)
    assert status.labels_with_no_yes == ["square", "dark"]


def test_undo_goes_back_one_action_at_a_time_and_restores_what_was_replaced(project):
    project.answer("00.png", "circle", True)
    project.answer_item("00.png", dict.fromkeys(LABELS, False))
    assert {answer for *_, answer in triples(project)} == {"no"}
    assert project.undo()
    assert triples(project) == [("00.png", "circle", "yes")]
    assert project.undo()
    assert (triples(project), project.undo()) == ([], False)


def test_a_skip_never_replaces_an_answer(project):
    project.answer("00.png", "circle", True)
    project.answer("00.png", "circle", "skip")
    assert triples(project) == [("00.png", "circle", "yes")]


def test_every_pair_is_asked_once_and_a_skipped_one_does_not_come_back(project):
    asked = []
    while questions := project.ask():
        asked.append(questions[0][:2])
        project.answer(*asked[-1], ["yes", "no", "skip"][len(asked) % 3])
    assert len(asked) == len(set(asked)) == 24 * 3
    project.undo()
    assert [question[:2] for question in project.ask(5)] == asked[-1:]


def test_the_table_keeps_answers_skips_and_guesses_apart(project, tmp_path):
    project.answer_item("00.png", {"circle": True, "square": False, "dark": "skip"})
    project.export(tmp_path / "table.csv")
    rows = read_csv(tmp_path / "table.csv")
    assert [row["item"] for row in rows] == project.items
    assert list(rows[0])[:4] == ["item", "circle", "circle probability", "circle source"]
    assert list(rows[0].values())[1:7] == ["1", "1.0000", "answer", "0", "0.0000", "answer"]
    assert (rows[0]["dark source"], rows[0]["skipped labels"]) == ("model", "dark")
    assert (rows[1]["circle source"], rows[1]["skipped labels"]) == ("model", "")
    assert 0 < float(rows[1]["circle probability"]) < 1


def test_a_few_answers_label_the_rest(project, tmp_path):
    truth = {row["item"]: row for row in read_csv(tmp_path / "truth.csv")}
    for _ in range(30):
        ((item, label, _),) = project.ask()
        project.answer(item, label, truth[item][label] == "1")
    project.export(tmp_path / "table.csv")
    guesses = [
        row[label] == truth[row["item"]][label]
        for row in read_csv(tmp_path / "table.csv")
        for label in LABELS
        if row[f"{label} source"] == "model"
    ]
    assert len(guesses) == 42
    assert np.mean(guesses) > 0.8


def test_the_truth_never_trains_the_model(project, tmp_path):
    project.answer("00.png", "circle", True)
    project.export(tmp_path / "before.csv")
    project.set_truth(tmp_path / "truth.csv")
    project.export(tmp_path / "after.csv")
    assert read_csv(tmp_path / "before.csv") == read_csv(tmp_path / "after.csv")


def test_identical_files_are_asked_once_and_exported_under_each_name(project, tmp_path):
    (tmp_path / "twins").mkdir()
    for name, original in {"a.png": "00.png", "b.png": "00.png", "c.png": "01.png"}.items():
        shutil.copy(project.source / original, tmp_path / "twins" / name)
    twins = Project.create(tmp_path / "second", tmp_path / "twins", ["circle"])
    assert sorted(question.item for question in twins.ask(9)) == ["a.png", "c.png"]
    twins.answer("a.png", "circle", False)
    twins.answer("b.png", "circle", True)
    assert triples(twins) == [("b.png", "circle", "yes")]
    twins.export(tmp_path / "table.csv")
    rows = read_csv(tmp_path / "table.csv")
    assert [(row["circle"], row["circle source"]) for row in rows[:2]] == [("1", "answer")] * 2


def test_names_stay_text_in_a_spreadsheet(project, tmp_path):
    (tmp_path / "odd" / "여우").mkdir(parents=True)
    shutil.copy(project.source / "00.png", tmp_path / "odd" / "=1+1.png")
    shutil.copy(project.source / "01.png", tmp_path / "odd" / "여우" / "a,b.png")
    odd = Project.create(tmp_path / "second", tmp_path / "odd", ["@home"])
    odd.answer("=1+1.png", "@home", True)
    odd.export(tmp_path / "table.csv")
    odd.export(tmp_path / "answers.csv", "answers")
    table, (answer,) = read_csv(tmp_path / "table.csv"), read_csv(tmp_path / "answers.csv")
    assert [row["item"] for row in table] == ["'=1+1.png", "여우/a,b.png"]
    assert table[0]["'@home"] == "1"
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(answer) == ["item", "label", "answer", "annotator", "time", "audit chance"]
    assert list(answer.values())[:3] == ["'=1+1.png", "'@home", "yes"]


def test_simulating_starts_cold_repeats_itself_and_changes_nothing(project, tmp_path):
    cold = project.simulate(tmp_path / "truth.csv", 20, seed=1)
    project.answer("00.png", "circle", False)
    before = snapshot(project.path)
    assert project.simulate(tmp_path / "truth.csv", 20, seed=1) == cold
    assert snapshot(project.path) == before
    everything = project.simulate(tmp_path / "truth.csv", 1000)
    assert (everything.answers, everything.f1, everything.micro_f1) == (72, 1, 1)


def test_a_moved_source_costs_no_answer_and_can_be_found_again(project, tmp_path):
    project.answer("00.png", "circle", True)
    moved = project.source.rename(tmp_path / "elsewhere")
    project.export(tmp_path / "table.csv")
    assert read_csv(tmp_path / "table.csv")[0]["circle source"] == "answer"
    other = shutil.copytree(moved, tmp_path / "other")
    shutil.copy(other / "01.png", other / "00.png")
    with pytest.raises(AlcoreError, match=r"does not hold this project's 00\.png"):
        project.move_source(other)
    project.move_source(moved)
    assert Project.open(project.path).source == moved


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda p: p.answer("no.png", "dark", True), 'no item "no.png"'),
        (lambda p: p.answer("00.png", "fox", True), 'no label "fox"'),
        (lambda p: p.answer("00.png", "dark", "maybe"), "not an answer"),
        (lambda p: p.answer("00.png", "dark", None), "not an answer"),
        (lambda p: p.export(p.path / "project.sqlite"), r"ends in \.csv"),
        (lambda p: p.export(p.path / "no" / "t.csv"), "can't be written"),
        (lambda p: p.export(p.path / "t.csv", "excel"), "choose table, answers"),
        (lambda p: Project.open(p.source), "not a project"),
        (lambda p: Project.create(p.path, p.source, ["fox"]), "another project"),
        (lambda p: Project.create(p.source, p.source, ["fox"]), "other files"),
        (lambda p: Project.create(p.path / "new", p.path, ["fox"]), "no pictures"),
        (lambda p: Project.create(p.path / "new", p.path / "no", ["fox"]), "can't be listed"),
        (lambda p: Project.create(p.path / "new", p.source, "a", truth="no.csv"), "can't be read"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(project, call, cause):
    before = snapshot(project.path)
    with pytest.raises(AlcoreError, match=cause):
        call(project)
    assert snapshot(project.path) == before


def test_an_answer_never_lands_in_a_project_that_took_this_ones_place(project):
    source = project.source
    shutil.rmtree(project.path)
    successor = Project.create(project.path, source, LABELS, encode=False)
    with pytest.raises(AlcoreError, match="is gone"):
        project.answer("00.png", "circle", True)
    assert triples(successor) == []
