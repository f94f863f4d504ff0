import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from alcore import AlcoreError, Project
from alcore.encoders import dinov2, weights
from alcore.project import background, cluster, demo, encoding, source, vectors
from alcore.project.pool import Pool
from alcore.project.readers import Job
from alcore.project.store import Item
from tests.shapes import LABELS, Pixels, command, photograph, read_csv


@pytest.fixture
def fresh(project, tmp_path):
    """The same pictures as `project`, none of them encoded."""
    return Project.create(tmp_path / "fresh", project.source, LABELS, encode=False)


def interrupt(project, monkeypatch, then):
    """Encode, and call `then` once five pictures are saved."""
    monkeypatch.setattr(encoding, "SAVE_EVERY", -1)
    project.encode(progress=lambda step: step.done == 5 and then())


def stop():
    raise KeyboardInterrupt


def test_encoding_resumes_where_it_stopped_and_gives_the_same_vectors(project, fresh, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        interrupt(fresh, monkeypatch, stop)
    assert fresh.status().encoded == 5
    encoded, encode = [], dinov2.Encoder.encode
    monkeypatch.setattr(dinov2.Encoder, "encode", lambda s, f: encoded.append(f) or encode(s, f))
    Project.create(fresh.path, fresh.source, LABELS)
    assert len(encoded) == 19
    assert np.array_equal(Pool.load(fresh.store).features, Pool.load(project.store).features)


def test_examples_are_encoded_first(fresh, monkeypatch):
    for item in ("03.png", "11.png", "19.png"):
        fresh.answer(item, "square", True)
    with pytest.raises(KeyboardInterrupt):
        interrupt(fresh, monkeypatch, stop)
    assert {"03.png", "11.png", "19.png"} < {item.name for item in Pool.load(fresh.store).items}


def test_an_unreadable_file_is_listed_gets_no_row_and_is_read_once_mended(fresh, tmp_path):
    file = fresh.source / "05.png"
    whole = file.read_bytes()
    file.write_bytes(b"")
    fresh.export(tmp_path / "table.csv")
    ((name, reason),) = (entry.values() for entry in fresh.status().unreadable)
    assert name == "05.png"
    assert "empty" in reason
    assert len(read_csv(tmp_path / "table.csv")) == fresh.status().items == 23
    assert encoding.unread(fresh.store) == []
    file.write_bytes(whole)
    fresh.encode()
    assert (fresh.status().encoded, fresh.status().unreadable) == (24, [])


def test_a_drive_pulled_out_midway_marks_no_picture_unreadable(fresh, tmp_path, monkeypatch):
    with pytest.raises(AlcoreError, match="no longer in"):
        interrupt(fresh, monkeypatch, lambda: shutil.rmtree(tmp_path / "pictures"))
    assert fresh.status().unreadable == []


@pytest.mark.parametrize("damage", ["a vector", "the file"])
def test_damaged_vectors_are_made_again(project, tmp_path, damage):
    before = Pool.load(project.store).features
    if damage == "the file":
        (project.path / "vectors.sqlite").write_bytes(b"x" * 5000)
    else:
        with closing(sqlite3.connect(project.path / "vectors.sqlite")) as db, db:
            db.execute("UPDATE vectors SET vector = zeroblob(length(vector)) WHERE rowid = 3")
    project.export(tmp_path / "table.csv")
    assert np.array_equal(Pool.load(project.store).features, before)


def test_a_stored_name_cannot_lead_out_of_the_source(fresh, tmp_path):
    shutil.copy(fresh.source / "00.png", tmp_path / "private.png")
    with fresh.store.transaction(write=True) as db:
        db.execute("UPDATE items SET name = '../private.png' WHERE id = 1")
    fresh.encode()
    assert fresh.status().unreadable == [
        {"name": "../private.png", "reason": "its name leads out of the folder"}
    ]


def test_the_background_process_reports_its_progress_and_its_failures(fresh, tmp_path):
    steps = []
    away = fresh.source.rename(tmp_path / "away")
    with pytest.raises(AlcoreError, match="no longer in"):
        background.encode(fresh.path, model_dir=None, report=steps.append)
    away.rename(fresh.source)
    background.encode(fresh.path, model_dir=None, report=steps.append)
    assert (steps[0], steps[-1]) == (("Reading pictures", 0, 24), ("Reading pictures", 24, 24))
    assert fresh.status().encoded == 24


def test_predicting_resumes_and_then_leaves_nothing_behind(tmp_path, home, monkeypatch):
    encoded = []

    class Counted(Pixels):
        def encode(self, file):
            encoded.append(file.name)
            return super().encode(file)

    monkeypatch.setattr(dinov2, "Encoder", Counted)
    monkeypatch.setattr(encoding, "SAVE_EVERY", -1)
    for n in range(12):
        photograph(tmp_path / ("old" if n < 4 else "new") / f"{n}.jpg", n)
    project = Project.create(tmp_path / "p", tmp_path / "old", LABELS)
    project.predict(tmp_path / "new", tmp_path / "whole.csv")
    with pytest.raises(KeyboardInterrupt):
        project.predict(
            tmp_path / "new", tmp_path / "out.csv", progress=lambda s: s.done == 5 and stop()
        )
    encoded.clear()
    project.predict(tmp_path / "new", tmp_path / "out.csv")
    assert len(encoded) == 3
    assert read_csv(tmp_path / "out.csv") == read_csv(tmp_path / "whole.csv")
    assert not list(home.rglob("*.sqlite"))


def test_encoding_can_stop_after_the_first_few(fresh, quick_encoder):
    steps = []
    encoding.encode(fresh.store, workers=2, model_dir=None, report=steps.append, most=7)
    assert (fresh.status().encoded, steps[-1]) == (7, ("Reading pictures", 7, 24))


def test_a_project_keeps_the_encoder_that_it_was_made_with(project, tmp_path, monkeypatch):
    """The demo records the full graph, as do projects that are older than the quick one."""
    old, file = demo.open_demo(), tmp_path / "more" / "00.png"
    assert old.store.encoder == "dinov2-small-ed25f3a3-whole224-class-int8-v2"
    assert project.store.encoder != old.store.encoder
    file.parent.mkdir()
    shutil.copy(project.source / file.name, file)
    full = weights.prepare(model=weights.FULL_PICTURES)
    expected, digest = dinov2.Encoder(full, threads=1).encode(file), source.digest(file)
    assert not np.allclose(vectors.load(project.store)[digest], expected, atol=1)
    (read,) = cluster._work(
        "picture", old.store.encoder, [], [Job(Item(1, "", stamp=source.stamp(file)), file)]
    )
    assert np.array_equal(read.vector, expected)

    used = set()
    monkeypatch.setattr(dinov2.Encoder, "__init__", lambda _, model, threads: used.add(model))
    monkeypatch.setattr(dinov2.Encoder, "encode", lambda *_: expected)

    def rebuild():
        (old.path / vectors.FILE).unlink()
        encoding.encode(old.store, workers=1, model_dir=None, report=print, most=2)

    for step in (
        lambda: old.predict(file.parent, tmp_path / "guesses.csv"),
        lambda: old.add(file.parent),
        lambda: (old.add_example("bird", project.source / "01.png"), old.encode()),
        rebuild,
    ):
        used.clear()
        step()
        assert used == {full}


def test_a_thorough_project_has_the_full_graph(project, tmp_path, quick_encoder):
    command("new", tmp_path / "slow", project.source, "--labels", "circle", "--thorough")
    assert Project.open(tmp_path / "slow").store.encoder == dinov2.FULL_NAME
    with pytest.raises(AlcoreError, match="another project"):
        Project.create(project.path, project.source, LABELS, thorough=True)
    np.save(tmp_path / "rows.npy", np.eye(3))
    with pytest.raises(AlcoreError, match="Only pictures"):
        Project.create(tmp_path / "rows", tmp_path / "rows.npy", LABELS, thorough=True)
