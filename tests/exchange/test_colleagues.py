"""Agreement with a colleague's answers, and the conflicts, of which none is settled unseen."""

import json

import pytest

from alcore import AlcoreError
from alcore.project.agreement import Agreement
from alcore.project.log import Action, Log
from tests.shapes import command, read_csv, triples

HEAD = "item,label,answer,annotator,time\n"
FOX = "a/007.jpg", "fox"


def sides(project):
    return [
        (c.item, c.label, c.standing and c.standing[:2], [voice[:2] for voice in c.against])
        for c in project.conflicts()
    ]


@pytest.fixture
def disputed(survey, save):
    survey.set_annotator("first")
    survey.answer_items("fox", {"a/007.jpg": False, "=x.jpg": True, "a/IMG_1.jpg": False})
    file = save("item,fox,bare soil\n007,1,0\n=x,1,\na/IMG_1.jpg,0,\n")
    summary = survey.import_answers(file, annotator="second")
    assert (summary.answers, summary.conflicts) == (1, 1)
    assert summary.agreement == [Agreement("fox", 1, 0, 1, 1)]
    return survey


def test_kappa_is_the_agreement_beyond_chance():
    seen, by_chance = 0.7, 0.5 * 0.6 + 0.5 * 0.4
    assert Agreement("", 20, 5, 10, 15).kappa == pytest.approx((seen - by_chance) / (1 - by_chance))
    assert Agreement("", 0, 0, 0, 9).kappa is None


def test_a_conflict_stays_open_until_it_is_settled_and_comes_back_on_undo(disputed, tmp_path):
    waiting = [(*FOX, ("no", "first"), [("yes", "second")])]
    assert sides(disputed) == waiting
    assert disputed.answers()[-1].annotator == "second"
    disputed.answer(*FOX, False)  # as the card would, knowing nothing of the conflict
    assert sides(disputed) == waiting
    disputed.settle({FOX: False})
    assert disputed.import_answers(tmp_path / "earlier.csv", annotator="second").conflicts == 0
    assert sides(disputed) == []
    assert disputed.imports()[0].agreement == [Agreement("fox", 1, 0, 1, 1)]
    disputed.undo()
    assert sides(disputed) == waiting
    disputed.undo_import()
    assert sides(disputed) == []


def test_the_quality_report_names_the_labels_in_conflict(disputed, tmp_path):
    disputed.quality_report(tmp_path / "quality.html")
    assert "still open for fox" in (tmp_path / "quality.html").read_text(encoding="utf-8")
    disputed.settle({FOX: True})
    assert disputed.quality().disputed == []


def test_coming_to_agree_ends_a_conflict_and_a_third_person_opens_a_settled_one(disputed, save):
    disputed.answer(*FOX, True)
    assert sides(disputed) == []
    disputed.settle({FOX: False})
    disputed.import_answers(save(HEAD + "007,fox,yes,third,\n"))
    assert sides(disputed) == [(*FOX, ("no", "first"), [("yes", "third")])]


def test_every_export_says_that_a_conflict_is_open(disputed, tmp_path):
    for name, format in ("t.csv", "table"), ("a.csv", "answers"), ("p.jsonl", "prodigy"):
        assert "Not settled yet: 1 conflict" in disputed.export(tmp_path / name, format)[-1]
    marked = {row["item"]: row["labels in conflict"] for row in read_csv(tmp_path / "t.csv")}
    assert {item: labels for item, labels in marked.items() if labels} == {"a/007.jpg": "fox"}
    assert not any("not read" in n for n in disputed.import_answers(tmp_path / "t.csv").notes)
    disputed.settle({FOX: True})
    assert disputed.export(tmp_path / "t.csv") == []
    assert "labels in conflict" not in read_csv(tmp_path / "t.csv")[0]


def test_a_merge_may_not_put_a_conflict_out_of_sight(disputed):
    with pytest.raises(AlcoreError, match='"fox" are in conflict'):
        disputed.merge_labels(["fox"], "bare soil")
    disputed.settle({FOX: True})
    disputed.merge_labels(["fox"], "bare soil")


def test_people_who_disagree_within_one_file_are_in_conflict_but_a_correction_is_not(survey, save):
    rows = [
        "007,fox,no,first,2024-05-01T10:00",
        "007,fox,yes,second,2024-05-02T10:00",
        "=x,fox,no,first,2024-05-01T10:00",
        "=x,fox,yes,first,2024-05-02T10:00",
        "=x,owl,no,first,",
        "=x,owl,yes,second,",
    ]
    file = save(HEAD + "\n".join(rows))
    assert survey.import_answers(file, add_labels=True).conflicts == 2
    assert survey.import_answers(file).conflicts == 0
    assert sides(survey) == [
        (*FOX, ("yes", "second"), [("no", "first")]),
        ("=x.jpg", "owl", None, [("no", "first"), ("yes", "second")]),
    ]


def test_ones_own_answers_come_back_as_neither_agreement_nor_conflict(make, save, tmp_path):
    mine, theirs = make(), make()
    mine.answer_items("fox", {"a/007.jpg": True, "=x.jpg": True})
    mine.import_answers(save("item,bare soil\n007,1\n=x,0\n"))
    mine.export(tmp_path / "mine.csv", "answers")
    theirs.import_answers(tmp_path / "mine.csv")
    mine.answer(*FOX, False)
    mine.answer("a/IMG_1.jpg", "fox", False)
    theirs.set_annotator("second")
    theirs.answer("a/IMG_1.jpg", "fox", False)
    theirs.export(tmp_path / "theirs.csv", "answers")
    summary = mine.import_answers(tmp_path / "theirs.csv")
    assert (summary.conflicts, summary.agreement) == (0, [Agreement("fox", 0, 0, 0, 1)])


def test_a_conflict_about_a_copy_is_one_about_its_original(make, save):
    project = make(twins=["a/007.jpg", "=x.jpg"])
    project.answer(*FOX, False)
    project.import_answers(save(HEAD + "=x,fox,yes,second,\n007,fox,yes,third,\n"))
    assert [len(conflict.against) for conflict in project.conflicts()] == [2]
    project.settle({FOX: False})
    assert project.conflicts() == []


def test_an_audit_answer_that_a_file_replaces_stays_one(survey, save):
    Log(survey.store).append([Action(survey.store.item_id(FOX[0]), 1, {1: "no"}, chance=0.5)])
    assert survey.import_answers(save("item,fox\n007,1\n=x,0\n"), replace=True).conflicts == 0
    assert [(a.reply, a.chance) for a in Log(survey.store).standing()] == [
        ("yes", 0.5),
        ("no", None),
    ]


def test_the_commands_name_the_user_and_list_and_settle_conflicts(survey, save):
    assert command("name", "first") == command("name") == "first\n"
    survey.answer_items("fox", {"a/007.jpg": False, "=x.jpg": False})
    said = command("import", survey.path, save("item,fox\n007,1\n=x,0\n"))
    assert "Queued 1 conflict" in said
    assert "fox: 1 of 2 agree, kappa 0.00" in said
    assert "a/007.jpg, fox: no from first; yes from earlier.csv" in command(
        "conflicts", survey.path
    )
    assert (
        json.loads(command("conflicts", survey.path, "--json"))[0]["against"][0]["answer"] == "yes"
    )
    assert "No conflict is open" in command("conflicts", survey.path, "--settle", "file")
    assert (*FOX, "yes") in triples(survey)
