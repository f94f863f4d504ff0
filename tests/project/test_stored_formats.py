"""format_1/ has dumps of projects as that format stores them. They are never to be rewritten."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alcore import Project
from alcore.project import curves, views
from tests.shapes import read_csv, triples


def restore(kind, folder):
    for dump in (Path(__file__).with_name("format_1") / kind).glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.sqlite")) as db:
            db.executescript(dump.read_text(encoding="utf-8"))
    return Project.open(folder)


def test_rows_of_format_1_keep_their_sources_imports_merges_and_method(tmp_path):
    project = restore("rows", tmp_path)
    assert project.items == ["007", "008", "009", "june/007"]
    assert project.descriptions == {"young": "in its first year", "seabird": ""}
    assert project.method.model == "compressed"
    assert {(a.item, a.label, a.answer, a.annotator) for a in project.answers()} == {
        ("007", "young", "no", "annotator"),
        ("007", "seabird", "yes", "annotator"),
        ("008", "seabird", "no", "colleague"),
    }
    assert len(project.ask(9)) == 5
    project.undo_import()
    project.restore_label("ringed")
    assert sorted(triples(project)) == [
        ("007", "ringed", "yes"),
        ("007", "seabird", "yes"),
        ("007", "young", "no"),
    ]


def test_format_1_keeps_its_audit_goal_and_conflicts(tmp_path):
    project = restore("audited", tmp_path)
    quality = project.quality()
    assert (quality.goal, quality.task, quality.overall.audit_answers) == ((0.9, 0), "check", 3)
    assert [question.item for question in project.ask(5)] == ["b23"]
    (conflict,) = project.conflicts()
    assert (conflict.item, conflict.against[0].annotator) == ("b7", "colleague")


def test_documents_of_format_1_keep_their_text_and_vectors(tmp_path):
    project = restore("documents", tmp_path)
    assert triples(project) == [("vote.txt", "volcanoes", "no")]
    assert [question.item for question in project.ask(2)] == ["lava.txt"]
    assert views.text(project.store, project.store.item_id("lava.txt")) == "The volcano erupted."


def test_pictures_of_format_1_open_whole(tmp_path):
    project = restore("pictures", tmp_path)
    assert sorted(triples(project)) == [
        ("a.jpg", "fox", "yes"),
        ("b.jpg", "deer", "skip"),
        ("b.jpg", "fox", "no"),
    ]
    assert [entry["name"] for entry in project.status().unreadable] == ["locked/"]
    assert project.store.truth() == [(1, 1, True), (2, 1, False)]
    assert curves.read(project.store, 9).readings[-1][1] == (2.5, 0.5, 1.0)
    project.export(tmp_path / "table.csv")
    assert [(row["item"], row["fox source"]) for row in read_csv(tmp_path / "table.csv")] == [
        ("a.jpg", "answer"),
        ("b.jpg", "answer"),
        ("copy/a.jpg", "answer"),
        ("forêt.jpg", "model"),
    ]
