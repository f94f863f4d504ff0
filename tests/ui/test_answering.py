"""The app's side of the card: what it stores, says and hands out."""

import threading
import time

import pytest

from alcore import Project
from alcore.errors import AlcoreError
from alcore.project import columns, curves
from alcore.project.turns import BLANK_TURN
from alcore.ui import exports, saving
from alcore.ui.dealing import Call, Handout
from alcore.ui.desks import Desk
from tests.papers import pdf
from tests.shapes import LABELS, read_csv, triples


def entry(project, key, item, answers, *, age=0):
    store = project.store
    return {
        "id": key,
        "time": 1000 * (time.time() + 0.01 - age),
        "question": {"item": store.item_id(item), "name": item, "label": None, "gain": 1},
        "answers": {store.label_id(label): reply for label, reply in answers.items()},
    }


def desk_of(project):
    desk = Desk(project)
    desk.rebuild()
    return desk


def test_every_answer_that_is_overturned_is_named_once(project):
    first, second = LABELS[:2]
    project.answer_item("00.png", {first: True, second: False})
    project.answer("01.png", first, False)
    late = entry(project, "late", "01.png", {first: "yes"}, age=60)
    assert saving.save(project.store, [late]) == []
    assert ("01.png", first, "no") in triples(project)

    outbox = [
        entry(project, "a", "00.png", {first: "no", second: "yes"}),
        entry(project, "b", "01.png", {first: "yes"}),
    ]
    assert saving.save(project.store, outbox) == [
        f"For 00.png, you replaced your earlier yes for {first}; no for {second}.",
        f"That replaced your earlier no for {first}. U undoes it.",
    ]
    assert saving.save(project.store, outbox) == []


def test_an_answer_that_was_undone_is_not_said_to_be_replaced(project):
    saving.save(project.store, [entry(project, "a", "00.png", dict.fromkeys(LABELS, "yes"))])
    again = entry(project, "b", "00.png", dict.fromkeys(LABELS, "no"))
    assert saving.save(project.store, [{"undoes": "a", "time": again["time"]}, again]) == []


def test_a_diagnosis_offers_again_only_its_own_skips(project):
    for item in ("00.png", "01.png"):
        project.answer_item(item, dict.fromkeys(LABELS, "skip"))
    desk = desk_of(project)

    def about(item, **wishes):
        return desk.hand_out(Call("tab", [], "diagnosis", project.store.item_id(item), **wishes))

    assert (about("00.png").skipped, about("02.png").skipped) == (len(LABELS), 0)
    assert about("00.png", revisit=True).questions
    assert not about("01.png").questions


def test_a_scan_takes_its_turn_among_whole_items(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    for n in range(2 * BLANK_TURN):
        (folder / f"{n}.txt").write_text(f"The volcano erupted {n} times.")
    (folder / "scan.pdf").write_bytes(pdf([""]))
    project = Project.create(tmp_path / "project", folder, ["volcanoes", "ash"])
    assert [pick.item for pick in project.ask_items(50)].index("scan.pdf") == BLANK_TURN - 1


def test_a_download_that_fails_leaves_its_sentence(project):
    outcome = exports.Outcome()
    project.path.rename(project.path.with_name("moved"))
    with pytest.raises(AlcoreError):
        exports._content(project, "answers", ".csv", outcome)
    assert "is gone" in outcome.problem


def test_a_large_pools_reading_is_taken_after_the_questions_are_handed_out(project, monkeypatch):
    monkeypatch.setattr(columns, "SMALL", 0)
    started = []
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread))
    desk = desk_of(project)
    project.answer("00.png", LABELS[0], True)
    assert desk.hand_out(Call("tab", [])).questions
    assert 1 not in dict(curves.read(project.store, 9).readings)
    desk._tend()
    assert dict(curves.read(project.store, 9).readings)[1].uncertainty > 0
    assert sum(type(thread) is threading.Thread for thread in started) == 1


def test_a_large_project_reopens_on_the_questions_that_were_in_hand(project, monkeypatch):
    monkeypatch.setattr(columns, "SMALL", 0)
    monkeypatch.setattr(threading.Thread, "start", lambda thread: None)
    assert not Desk(project).dealer.bookmarked
    desk = desk_of(project)
    first = desk.hand_out(Call("tab", [])).questions[0]
    second, third, *rest = desk.hand_out(Call("tab", [(first.item, first.label)])).questions
    project.answer(second.name, project.store.labels[second.label], "skip")

    again = Desk(project)
    assert again.dealer.bookmarked and not again.ready.is_set()
    assert again.hand_out(Call("tab", [])).questions == [first, third, *rest]
    assert again.hand_out(Call("tab", [(first.item, first.label)])).questions == [third, *rest]
    assert again.hand_out(Call("tab", [], "item")) == Handout([])
    assert again.hand_out(Call("another tab", [])) == Handout([])
    project.focus(LABELS[1])
    assert again.hand_out(Call("tab", [])) == Handout([])


def test_a_table_saved_in_a_folder_never_replaces_an_earlier_one(project, tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr(exports.visit, "announce", said.append)
    (tmp_path / "project table.csv").write_text("my own notes")
    exports._save(project, "table", ".csv", tmp_path)
    assert (tmp_path / "project table.csv").read_text() == "my own notes"
    assert len(read_csv(tmp_path / "project table 2.csv")) == len(project.items)
    assert "project table 2" in said[0]
