import csv
import json
import shutil
from itertools import groupby

import numpy as np
import pytest
from click.testing import CliRunner

from alcore import AlcoreError, Project
from alcore.cli import commands
from alcore.engine.metrics import micro_f1
from alcore.project import columns, draws, phrases
from alcore.project.assessment import assess
from alcore.project.auditor import Auditor
from alcore.project.beliefs import Beliefs
from alcore.project.log import Log
from alcore.project.pool import Pool
from tests.shapes import photograph, read_csv, table

LABELS = ["fox", "deer", "boar"]
RNG = np.random.default_rng(0)
TRUTH = RNG.random((900, 3)) < [0.3, 0.15, 0.05]
FEATURES = TRUTH @ RNG.standard_normal((3, 12)) + 0.7 * RNG.standard_normal((900, 12))


def features(file, rows=range(600)):
    with file.open("w", newline="") as stream:
        lines = ([f"{'north' if n % 3 else 'south'}/{n}", *FEATURES[n]] for n in rows)
        csv.writer(stream).writerows([["id", *(f"x{n}" for n in range(12))], *lines])
    return file


def is_true(item, label):
    return bool(TRUTH[int(item.split("/")[1]), LABELS.index(label)])


def play(project, answers):
    asked = []
    while len(asked) < answers and (questions := project.ask()):
        asked.append(questions[0][:2])
        project.answer(*asked[-1], is_true(*asked[-1]))
    return asked


def audit_answers(project):
    store = project.store
    answers = [answer for answer in Log(store).standing() if answer.chance]
    return {(store.item_name(a.item), store.labels[a.label]): a.chance for a in answers}


def beliefs(project):
    return Beliefs(project.store, Pool.load(project.store))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    project = Project.create(folder / "project", features(folder / "rows.csv"), LABELS)
    return project, play(project, 150)


@pytest.fixture
def project(played, tmp_path):
    return Project.open(shutil.copytree(played[0].path, tmp_path / "project"))


@pytest.fixture
def fresh(tmp_path):
    return Project.create(tmp_path / "fresh", features(tmp_path / "rows.csv"), LABELS)


def test_one_question_in_ten_is_the_audits_and_lies_in_a_run_of_its_label(played, fresh):
    project, asked = played
    drawn = draws.counts(project.store).mixed
    assert 12 <= drawn <= 19
    assert len(set(asked)) == len(asked)
    audits = audit_answers(project)
    runs = [list(run) for _, run in groupby(asked, lambda pair: pair[1])]
    assert not any(set(run) <= audits.keys() for run in runs[:-1])
    # The model is asked just what it would be with no audit, less what the audit had answered.
    fresh.mix_audit(False)
    plain = play(fresh, 60)
    assert audit_answers(fresh) == {}
    assert set(plain) <= set(asked)


def test_an_audit_answer_fills_its_cell_and_trains_nothing(project, tmp_path):
    before, audits = beliefs(project).learner.probabilities(), audit_answers(project)
    for pair in audits:
        project.answer(*pair, not is_true(*pair))
    assert audit_answers(project) == audits
    assert np.array_equal(beliefs(project).learner.probabilities(), before)
    project.export(tmp_path / "table.csv")
    rows = {row["item"]: row for row in read_csv(tmp_path / "table.csv")}
    for item, label in audits:
        cells = rows[item][label], rows[item][f"{label} source"]
        assert cells == (str(int(not is_true(item, label))), "answer")


def test_a_drawn_pair_stays_the_audits_through_a_skip_an_undo_a_restart_and_a_new_name(project):
    project.final_check(3)
    (question,) = project.ask()
    assert Project.open(project.path).ask() == project.ask() == [question]
    project.answer(question.item, question.label, "skip")
    assert project.ask() != [question]
    assert project.quality().audit_skipped == 1
    project.undo()
    before = project.quality().overall
    project.rename_label(question.label, "other")
    assert project.quality().overall == before
    project.resume()
    Project.open(project.path).answer(question.item, "other", True)
    assert (question.item, "other") in audit_answers(project)


def test_exported_answers_give_a_fresh_project_the_same_figures(project, fresh, tmp_path):
    project.export(tmp_path / "answers.csv", "answers")
    fresh.import_answers(tmp_path / "answers.csv")
    assert audit_answers(fresh) == audit_answers(project)
    assert fresh.quality() == project.quality()


def test_a_colleagues_final_check_counts_in_full_and_goes_with_its_import(project, tmp_path):
    theirs = Project.open(shutil.copytree(project.path, tmp_path / "theirs"))
    before = project.quality()
    theirs.final_check(60)
    checks = play(theirs, 99)
    theirs.export(tmp_path / "answers.csv", "answers")
    assert project.import_answers(tmp_path / "answers.csv").answers == len(checks)
    assert audit_answers(project) == audit_answers(theirs)
    assert project.quality().overall == theirs.quality().overall
    project.undo_import()
    assert project.quality().overall == before.overall
    project.final_check(60)
    assert set(play(project, 99)) == set(checks)


def test_checks_in_an_imported_folder_stop_speaking_for_the_rest(project, tmp_path):
    def import_(pairs):
        lines = [f"{item},{label},{is_true(item, label):d}" for item, label in pairs]
        (tmp_path / "sheet.csv").write_text("\n".join(["item,label,answer", *lines]))
        project.import_answers(tmp_path / "sheet.csv")

    project.final_check(60)
    play(project, 60)
    before = audit_answers(project)
    import_([*before, ("north/599", "boar")])  # a second opinion on the checks is no folder
    assert audit_answers(project) == before
    import_((item.name, "fox") for item in project.store.items() if "north" in item.name)
    north = {(item, label) for item, label in before if "north" in item and label == "fox"}
    left = audit_answers(project).keys()
    assert left >= before.keys() - north
    assert len(left & north) < len(north) / 3
    project.undo_import()
    assert audit_answers(project) == before


def test_a_final_check_asks_its_number_and_measures_the_exported_table(project):
    before = project.quality().overall
    assert before.f1.value is None
    assert before.f1.more > 0
    project.final_check(120)
    asked = play(project, 999)
    assert 120 <= len(asked) <= 122  # with any that had been drawn for the run in hand
    assert set(asked) <= audit_answers(project).keys()
    assert len(list(groupby(label for _, label in asked))) <= 40
    found, decisions = project.quality().overall, table(beliefs(project)).decisions
    assert found.f1.low <= micro_f1(TRUTH[:600], decisions) <= found.f1.high < found.f1.low + 0.2
    assert found.confirmed + found.guessed == decisions.sum()

    project.add(features(project.path.parent / "more.csv", range(600, 900)))
    wider = project.quality().overall.f1
    assert wider.high - wider.low > 1.5 * (found.f1.high - found.f1.low)


def test_a_label_that_has_met_the_goal_is_asked_no_more(project):
    project.set_goal(0.6)
    met = {g.label for g in project.quality().labels if g.goal.verdict != "open"}
    assert met
    assert not met & {question.label for question in project.ask(20)}
    play(project, 300)
    assert project.ask() == []
    assert "open" not in {grade.goal.verdict for grade in project.quality().labels}
    project.set_goal()
    assert project.ask()
    with pytest.raises(AlcoreError, match=r"such as 0\.95"):
        project.set_goal(95)


def test_confirming_takes_every_guess_of_yes_then_the_likeliest(project):
    project.focus(["boar"])
    project.confirm()
    while project.quality().labels[2].guessed:
        assert {label for _, label in play(project, 10)} == {"boar"}
    project.mix_audit(False)
    play(project, 4)
    whole = table(beliefs(project))
    likeliest = np.where(whole.replies[:, 2] < 0, whole.probabilities[:, 2], 0).argmax()
    assert project.ask()[0].item == project.items[likeliest]
    found = project.quality()
    boar, folders = found.labels[2], [f for f in found.folders if f.label == "boar"]
    assert [(f.folder, f.items) for f in folders] == [("north", 400), ("south", 200)]
    assert sum(f.confirmed for f in folders) == boar.confirmed == (whole.replies[:, 2] == 1).sum()
    assert boar.confirmed <= boar.count.low <= TRUTH[:600, 2].sum() <= boar.count.high


def test_audit_answers_retire_with_the_grids_that_pass_over_them(project):
    project.focus(["fox"])
    project.final_check(60)
    play(project, 60)
    before, model = audit_answers(project), beliefs(project)
    names = [item.name for item in model.pool.shown]
    chance = dict(zip(names, model.learner.probabilities()[:, 0], strict=True))
    grid = Project.open(project.path).candidates("fox", 100)
    replies = {cell.item: is_true(cell.item, "fox") for cell in grid}
    Project.open(project.path).answer_items("fox", replies)
    passed = {(item, "fox") for item in names if chance[item] > chance[grid[-1].item]}
    assert len(passed & before.keys()) > 5
    assert audit_answers(project).keys() == before.keys() - passed


def test_a_grid_among_equal_guesses_retires_only_the_audit_answers_in_its_stretch(fresh):
    fresh.focus(["fox"])
    fresh.final_check(60)
    play(fresh, 60)
    grid = fresh.candidates("fox", 135)  # a quarter of those left
    assert grid[0].probability == pytest.approx(grid[-1].probability)
    fresh.answer_items("fox", {cell.item: is_true(cell.item, "fox") for cell in grid})
    assert 30 < len(audit_answers(fresh)) < 60


@pytest.mark.parametrize("whole", [False, True])
def test_answering_everything_retires_the_audit_and_leaves_no_doubt(tmp_path, whole):
    project = Project.create(tmp_path / "small", features(tmp_path / "rows.csv", range(20)), LABELS)
    project.final_check(10)
    play(project, 10)
    project.resume()
    if whole:
        while picks := project.ask_items():
            project.answer_item(picks[0].item, {n: is_true(picks[0].item, n) for n in LABELS})
    else:
        assert len(play(project, 99)) == 50
    assert project.ask() == []
    assert audit_answers(project) == {}
    found = project.quality().overall
    assert (found.f1.low, found.count.low, found.count.high) == (1, *[TRUTH[:20].sum()] * 2)


def test_a_merged_label_starts_its_own_audit_and_the_parts_keep_theirs(project):
    before = audit_answers(project)
    project.merge_labels(["deer", "boar"], "game")
    assert project.quality().labels[-1].audit_answers == 0
    project.unmerge_label("game")
    assert audit_answers(project) == before


def test_a_bursts_audit_answer_counts_for_each_of_its_pictures(tmp_path, quick_encoder):
    for n in range(12):
        photograph(tmp_path / "trap" / f"{n:02}.jpg", n, f"10:{n // 3:02}:0{n % 3}")
    shutil.copy(tmp_path / "trap" / "00.jpg", tmp_path / "trap" / "copy.jpg")
    project = Project.create(tmp_path / "p", tmp_path / "trap", ["fox"], bursts=5)
    project.final_check(4)
    assert len(project.ask(9)) == 4
    for name in "copy.jpg", "04.jpg", "08.jpg", "09.jpg":  # not the frames that were named
        project.answer(name, "fox", True)
    found = project.quality().overall
    assert (found.audit_answers, found.confirmed, found.count.high) == (4, 13, 13)
    assert not beliefs(project).learner.answered(range(4)).any()


def test_a_large_pool_is_audited_from_columns_made_between_keys(project, monkeypatch):
    exact = project.quality()
    monkeypatch.setattr(columns, "SMALL", 100)
    monkeypatch.setattr(columns, "PIECE", 250)
    auditor = Auditor(beliefs(project))
    auditor.columns.tended = True
    assert (auditor.band(), auditor.mix(1)) == (None, [])
    assert sum(iter(auditor.work, False)) == 3 + 3  # pieces, then labels
    f1 = exact.overall.f1
    assert auditor.band()[1:] == pytest.approx((f1.low, f1.high), abs=0.01)


def test_a_column_that_was_begun_before_some_answers_is_not_taken_for_exact(project, monkeypatch):
    monkeypatch.setattr(columns, "SMALL", 100)
    auditor = Auditor(beliefs(project))
    auditor.columns.tended = True
    auditor.work()
    for item in project.items[:30]:
        project.answer(item, "boar", True)
    auditor.beliefs.catch_up()
    while auditor.work():
        pass
    guessed = [[grade.guessed for grade in f.labels] for f in (assess(auditor), project.quality())]
    assert guessed[0] == guessed[1]


@pytest.mark.parametrize("many", ["labels", "items"])
def test_a_program_with_a_large_table_still_gets_checks_and_meets_its_goal(
    fresh, monkeypatch, many
):
    if many == "labels":
        monkeypatch.setattr(columns, "FEW", 2)
    else:
        monkeypatch.setattr(columns, "SMALL", 100)
        monkeypatch.setattr("alcore.project.auditor.LARGE", 500)
    play(fresh, 60)
    assert len(audit_answers(fresh)) >= 3
    fresh.focus("fox")
    fresh.set_goal(0.01)
    assert Project.open(fresh.path).ask() == []


def test_a_table_too_large_to_keep_is_assessed_on_the_labels_most_answered(project, monkeypatch):
    whole = project.quality()
    for item in project.items[:60]:
        project.answer_item(item, {label: is_true(item, label) for label in ("fox", "boar")})
    exact = {grade.label: grade for grade in project.quality().labels}
    monkeypatch.setattr(columns, "KEPT", 2 * 600)
    part = project.quality()
    assert (whole.left_out, part.left_out) == (0, 1)
    assert part.labels == [exact["fox"], exact["boar"]]
    assert "No part of these figures: 1 label." in phrases.caveats(part, "row")[0]
    project.focus("deer")
    assert project.quality().labels == [exact["deer"]]
    project.focus()
    project.final_check(10)
    assert {label for _, label in play(project, 10)} <= {"fox", "boar"}


def test_the_commands_set_the_course_and_give_the_figures(project, tmp_path):
    def run(name, *options):
        return CliRunner().invoke(commands, [name, str(project.path), *map(str, options)])

    run("aim", "--find", 99, "--focus", "fox")
    assert "Find 99% of each label, and be right 80%" in run("aim", "--right", 80).stdout
    assert {question.label for question in project.ask(12)} == {"fox"}
    found = json.loads(run("quality", "--json", "--report", tmp_path / "r.html").stdout)
    assert (found["goal"], found["focus"], found["answers"]) == ([0.99, 0.8], ["fox"], 150)
    assert found["overall"]["f1"]["low"] == project.quality().overall.f1.low
    assert "We labelled 600 rows for 3 labels" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "south\tboar\t200" in run("quality", "--folders").stdout
    for wrong in ("--find", 0.95), ("--check", 0), ("--focus", "wolf"), ("--confirm", "--resume"):
        assert isinstance(run("aim", *wrong).exception, AlcoreError)
    assert isinstance(run("quality", "--report", tmp_path / "r.csv").exception, AlcoreError)
