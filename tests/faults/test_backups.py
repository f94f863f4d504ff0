import random
import re
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from alcore import AlcoreError, Project
from alcore.project import backups
from tests.shapes import command, snapshot, triples


def spoil(project, table):
    """Overwrite the first page of a table or an index."""
    file = project.path / "project.sqlite"
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
        ).fetchone()
    with file.open("r+b") as stream:
        stream.seek(4096 * (page - 1))
        stream.write(b"x" * 4096)


def test_a_backup_follows_an_answer_on_another_thread(rows, monkeypatch):
    backups.cancel()
    made, threads, make = threading.Event(), [], backups.make

    def watched(folder):
        threads.append(threading.current_thread())
        make(folder)
        made.set()

    monkeypatch.setattr(backups, "DELAY", 0)
    monkeypatch.setattr(backups, "make", watched)
    rows.answer("2", "even", True)
    assert made.wait(60)
    assert threading.current_thread() not in threads
    answers = triples(rows)
    (rows.path / "project.sqlite").unlink()
    with pytest.raises(AlcoreError, match=r"is missing.*alcore restore"):
        Project.open(rows.path)
    Project.restore(rows.path)
    assert triples(rows) == answers


@pytest.mark.parametrize("content", [b"", b"x" * 5000])
def test_the_error_names_the_command_that_mends_the_project(rows, content):
    answers = triples(rows)
    assert command("backup", rows.path) == f"{rows.backups[0]}\n"
    (rows.path / "project.sqlite").write_bytes(content)
    with pytest.raises(AlcoreError, match=re.escape(f'alcore restore "{rows.path}"')):
        command("status", rows.path)
    said = command("restore", rows.path)
    assert "Any answer given since then is not in it" in said
    assert triples(Project.open(rows.path)) == answers
    assert [file.read_bytes() for file in rows.path.glob("replaced-*")] == [content]


def test_damage_is_never_backed_up_stops_the_answering_and_costs_no_answer(rows):
    good = rows.back_up()
    rows.answer("2", "odd", False)
    rows.answer("3", "odd", False)
    rows.undo()
    answers = triples(rows)
    spoil(rows, "contents")  # which answering never reads
    for attempt in rows.back_up, lambda: rows.answer("4", "odd", False):
        with pytest.raises(AlcoreError, match="is damaged"):
            attempt()
    assert rows.backups == [good]
    assert Project.restore(rows.path).rescued == 2
    assert triples(Project.open(rows.path)) == answers
    assert rows.ask()


def test_few_backups_are_kept_but_a_fuller_one_never_goes(rows, tmp_path):
    early = shutil.copy(rows.path / "project.sqlite", tmp_path)
    yesterdays = rows.back_up().rename(rows.path / "backup-2001-01-01-000000-000000.sqlite")
    rows.answer("2", "odd", True)
    rows.back_up().rename(rows.path / "backup-2999-01-01-000000-000000.sqlite")  # today, from now
    for item in range(3, 7):
        rows.answer(str(item), "odd", True)
        before, fullest = rows.backups[0], rows.back_up()
    assert (rows.back_up(), rows.backups) == (fullest, [fullest, before, yesterdays])
    answers = triples(rows)
    shutil.copy(early, rows.path / "project.sqlite")
    for item in range(10, 17):
        rows.answer(str(item), "odd", True)
        rows.back_up()
    assert fullest in rows.backups
    with pytest.raises(AlcoreError, match="is not damaged"):
        Project.restore(rows.path)
    Project.restore(rows.path, fullest)
    assert triples(rows) == answers


def test_the_newest_sound_backup_is_restored_whatever_the_clock_said(rows):
    rows.back_up().rename(rows.path / "backup-2999-01-01-000000-000000.sqlite")
    rows.answer("2", "odd", False)
    rows.back_up()
    answers = triples(rows)
    rows.answer("3", "odd", False)
    for file in rows.back_up(), rows.path / "project.sqlite":
        file.write_bytes(b"x" * 5000)
    Project.restore(rows.path)
    assert triples(rows) == answers


def test_with_no_sound_backup_nothing_is_touched(rows):
    spoil(rows, "answers")
    before = snapshot(rows.path)
    with pytest.raises(AlcoreError, match="no sound backup"):
        Project.restore(rows.path)
    assert snapshot(rows.path) == before


def test_a_newer_project_is_left_untouched_even_by_what_had_it_open(rows):
    backup = rows.back_up()
    with closing(sqlite3.connect(rows.path / "project.sqlite")) as db:
        db.execute("PRAGMA user_version = 2")
    before = snapshot(rows.path)
    for call in (
        lambda: Project.open(rows.path),
        lambda: Project.create(rows.path, rows.path.with_suffix(".npy"), ["even", "odd"]),
        lambda: Project.restore(rows.path, backup),
        lambda: rows.answer("2", "odd", True),
        rows.back_up,
    ):
        with pytest.raises(AlcoreError, match="newer alcore"):
            call()
    assert snapshot(rows.path) == before


def test_a_lost_page_anywhere_is_mended_with_every_answer(rows):
    rows.back_up()
    file, answers = rows.path / "project.sqlite", triples(rows)
    whole = file.read_bytes()
    for start in range(0, len(whole), 4096):
        file.write_bytes(
            whole[:start] + random.Random(start).randbytes(4096) + whole[start + 4096 :]
        )
        Project.restore(rows.path)
        assert triples(rows) == answers


def test_a_rescue_brings_back_every_table_as_it_was(rows, tmp_path):
    def dump():
        with closing(sqlite3.connect(rows.path / "project.sqlite")) as db:
            return sorted(line for line in db.iterdump() if "'revision'" not in line)

    rows.answer_items("odd", {"8": False, "9": True})
    rows.back_up()
    rows.take_back(rows.history(1)[0], alone=True)
    (tmp_path / "in.csv").write_text("item,label,answer\n0,even,no\n1,even,no\n7,odd,yes\n")
    rows.import_answers(tmp_path / "in.csv")
    with rows.store.transaction(write=True) as db:
        db.execute("UPDATE answers SET chance = 0.5 WHERE id = 1")
    assert rows.status().conflicts == 1
    before = dump()
    spoil(rows, "contents")
    assert Project.restore(rows.path).rescued
    assert dump() == before
