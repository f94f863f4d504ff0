"""Projects of documents, of rows and with outside examples, from their making to a prediction."""

import shutil

import numpy as np
import pytest

from alcore import AlcoreError, Project
from alcore.encoders import minilm
from alcore.project import encoding, views
from alcore.project.pool import Pool
from tests.papers import pdf
from tests.shapes import LABELS, clusters, draw_shapes, photograph, read_csv, snapshot, triples

FILLER = "The committee met and approved the minutes of its last meeting. " * 9
VOLCANO = "🌋 Lava poured from the crater as the volcano erupted, and ash fell for days. " * 6
NOTES = {
    "lava.txt": "Lava flowed from the erupting crater.",
    "goal.md": "The striker scored a goal from a penalty kick.",
    "long.txt": f"🙂 {FILLER}\n\n{VOLCANO}\n\n{FILLER}",
}


@pytest.fixture(scope="module")
def encoded_papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    for name, text in NOTES.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "report.pdf").write_bytes(
        pdf([FILLER, "The keeper saved a penalty in the cup final. " * 11])
    )
    (folder / "scan.pdf").write_bytes(pdf([""]))
    (folder / "locked.pdf").write_bytes(pdf(["Secret"], locked=True))
    return Project.create(tmp_path_factory.mktemp("project"), folder, "volcano, football")


@pytest.fixture
def papers(encoded_papers, tmp_path):
    return Project.open(shutil.copytree(encoded_papers.path, tmp_path / "papers"))


def table(project, file):
    project.export(file)
    return {row["item"]: row for row in read_csv(file)}


def test_a_labels_name_gives_the_first_guess_and_reopening_loads_no_encoder(
    papers, tmp_path, monkeypatch
):
    monkeypatch.setattr(minilm, "Encoder", None)
    rows = table(papers, tmp_path / "table.csv")
    for label, likely, unlikely in (
        ("volcano", "lava.txt", "goal.md"),
        ("football", "goal.md", "lava.txt"),
    ):
        assert rows[likely][f"{label} probability"] > rows[unlikely][f"{label} probability"]
    assert [entry["name"] for entry in papers.status().unreadable] == ["locked.pdf"]


def test_a_new_label_gets_its_vector(papers):
    papers.ask()
    papers.add_label("meetings")
    assert encoding.pending(papers.store)
    assert "meetings" in {question.label for question in papers.ask(99)}
    assert Pool.load(papers.store).label_vectors.any(axis=1).all()
    assert not encoding.pending(papers.store)


def test_a_scan_is_shown_answerable_and_counted_and_never_guessed(papers, tmp_path):
    scan = papers.store.item_id("scan.pdf")
    assert papers.status().items == papers.status().encoded == 5
    assert views.view(papers.store, scan, 1) == {
        "kind": "document",
        "title": "",
        "text": "",
        "passage": None,
        "pages": 1,
        "page": 0,
    }
    assert views.picture(papers.store, scan, 200).startswith(b"\xff\xd8")
    assert "scan.pdf" in {question.item for question in papers.ask(99)}
    papers.answer("scan.pdf", "volcano", True)
    row = table(papers, tmp_path / "table.csv")["scan.pdf"]
    assert (row["volcano"], row["football"], row["football probability"]) == ("1", "", "")


def test_the_passage_that_bears_on_the_label_is_marked_as_a_browser_counts(papers):
    view = views.view(papers.store, papers.store.item_id("long.txt"), 1)
    start, end = view["passage"]
    assert (
        view["text"].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == VOLCANO.strip()
    )
    report = views.view(papers.store, papers.store.item_id("report.pdf"), 2)
    assert (report["pages"], report["page"]) == (2, 1)


def test_the_marked_passage_follows_a_renamed_label(papers):
    report = papers.store.item_id("report.pdf")
    assert views.view(papers.store, report, 2)["page"] == 1
    papers.rename_label("football", "committee meetings")
    assert views.view(papers.store, report, 2)["page"] == 0


def test_a_table_of_texts_needs_its_file_no_more(tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,title,abstract\n007,Ash,Lava flowed.\n7,Ash,Lava flowed.\n8,Cup,A goal.\n"
    )
    project = Project.create(tmp_path / "p", tmp_path / "a.csv", "volcano", encode=False)
    (tmp_path / "a.csv").unlink()
    assert list(table(project, tmp_path / "table.csv")) == ["007", "7", "8"]
    assert len(project.ask(9)) == 2
    view = views.view(project.store, 1, 1)
    assert (view["title"], view["text"]) == ("Ash", "Lava flowed.")


def test_rows_with_the_same_numbers_stay_apart_and_the_card_shows_them(tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,site,mass,length\na,north,0.1,\nb,north,0.1,\nc,south,20,3\n"
    )
    project = Project.create(tmp_path / "p", tmp_path / "a.csv", "fox")
    assert (project.noun, len(project.ask(9))) == ("row", 3)
    assert views.view(project.store, 1, 1) == {
        "kind": "row",
        "columns": ["site", "mass", "length"],
        "values": ["north", "0.1", ""],
        "more": 0,
    }


def test_a_column_in_large_units_does_not_drown_the_others(tmp_path):
    noise = np.random.default_rng(1).normal(5e4, 1e4, 60)
    lines = [f"r{n},{a},{b},{noise[n]}" for n, (a, b) in enumerate(clusters(60)[:, :2])]
    (tmp_path / "a.csv").write_text("\n".join(["id,a,b,grams", *lines]))
    project = Project.create(tmp_path / "p", tmp_path / "a.csv", "even")
    for n in range(8):
        project.answer(f"r{n}", "even", n % 2 == 0)
    rows = table(project, tmp_path / "table.csv")
    assert np.mean([rows[f"r{n}"]["even"] == "10"[n % 2] for n in range(60)]) > 0.9


def test_own_vectors_beside_pictures_need_no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("ALCORE_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for n in range(4):
        photograph(tmp_path / "in" / f"{n}.jpg", n)
    (tmp_path / "in" / "3.jpg").write_text("not a picture")
    np.save(tmp_path / "v.npy", clusters(4))
    project = Project.create(tmp_path / "p", tmp_path / "in", "fox", vectors=tmp_path / "v.npy")
    assert np.array_equal(Pool.load(project.store).features, clusters(4)[:3])
    assert (project.noun, len(project.status().unreadable)) == ("picture", 1)
    assert views.picture(project.store, 1, 99).startswith(b"\xff\xd8")


def test_the_users_own_label_vectors_give_the_first_guess(tmp_path):
    guesses = {"labels": ["odd", "Even"], "label_vectors": [[-1] * 6, [1] * 6]}
    np.savez(tmp_path / "a.npz", features=clusters(20), **guesses)
    project = Project.create(tmp_path / "p", tmp_path / "a.npz", "even, other, odd")
    project.rename_label("even", "pair")
    assert Pool.load(project.store).label_vectors[:, 0].tolist() == [1, 0, -1]
    rows = table(project, tmp_path / "table.csv")
    assert rows["0"]["pair probability"] > rows["1"]["pair probability"]


def test_an_outside_example_teaches_but_is_never_an_item(project, tmp_path):
    draw_shapes(tmp_path / "outside" / "in", 26)
    example = tmp_path / "outside" / "in" / "25.png"
    project.add_example("square", example)
    project.add_example("square", example)
    example.unlink()
    assert (project.examples, triples(project)) == ([("square", "25.png")], [])
    rows = table(project, tmp_path / "table.csv")
    chances = np.array([float(row["square probability"]) for row in rows.values()])
    assert chances[1::2].mean() > chances[::2].mean() + 0.05
    assert (len(rows), project.status().items, len(project.ask(99))) == (24, 24, 24 * len(LABELS))
    project.remove_example("square", "25.png")
    assert list((project.path / "examples").iterdir()) == Pool.load(project.store).examples == []
    with pytest.raises(AlcoreError, match=r"truth\.csv can't be an example"):
        project.add_example("square", tmp_path / "truth.csv")


def test_predicting_labels_new_rows_and_leaves_the_project_as_it_was(tmp_path):
    np.save(tmp_path / "may.npy", clusters(40))
    june = clusters(30, seed=1)
    june[29] = np.nan
    np.save(tmp_path / "june.npy", june)
    project = Project.create(tmp_path / "p", tmp_path / "may.npy", "even")
    for n in range(6):
        project.answer(str(n), "even", n % 2 == 0)
    before = snapshot(project.path)
    predicted = project.predict(tmp_path / "june.npy", tmp_path / "june.csv")
    rows = read_csv(tmp_path / "june.csv")
    assert [(r["item"], r["even"], r["even source"]) for r in rows] == [
        (str(n), "10"[n % 2], "model") for n in range(29)
    ]
    assert (predicted.items, predicted.found, predicted.unreadable[0]["name"]) == (
        29,
        {"even": 15},
        "29",
    )
    assert snapshot(project.path) == before


def test_predicting_what_the_project_holds_gives_its_own_table(papers, tmp_path, monkeypatch):
    monkeypatch.setattr(minilm.Encoder, "encode", None)
    papers.answer("lava.txt", "football", True)
    papers.predict(papers.source, tmp_path / "predicted.csv")
    predicted = read_csv(tmp_path / "predicted.csv")
    assert len({row.pop("checksum") for row in predicted}) == len(predicted)
    assert predicted == list(table(papers, tmp_path / "own.csv").values())


def test_predicting_new_documents_guesses_nothing_for_a_scan(papers, tmp_path):
    (tmp_path / "june").mkdir()
    (tmp_path / "june" / "ash.txt").write_text("Hot lava and ash burst from the mountain.")
    (tmp_path / "june" / "cup.txt").write_text("They won the cup with a late goal.")
    (tmp_path / "june" / "scan.pdf").write_bytes(pdf(["", ""]))
    papers.predict(tmp_path / "june", tmp_path / "june.csv")
    ash, cup, scan = (row["volcano probability"] for row in read_csv(tmp_path / "june.csv"))
    assert (float(ash) > float(cup), scan) == (True, "")


def test_a_prediction_is_never_written_over_its_source(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("id,x,y\np,1,2\nq,3,4\n")
    project = Project.create(tmp_path / "p", tmp_path / "a.csv", "fox")
    for name in ("a.csv", "b.csv"):
        with pytest.raises(AlcoreError, match="is a source"):
            project.predict(tmp_path / "b.csv", tmp_path / name)


def test_a_table_says_what_it_left_blank_and_needs_no_model_for_a_new_label(
    papers, tmp_path, monkeypatch
):
    def offline(*_, **__):
        raise OSError

    monkeypatch.setenv("ALCORE_CACHE", str(tmp_path / "empty"))
    monkeypatch.delenv("ALCORE_MODEL_DIR", raising=False)
    monkeypatch.setattr("alcore.encoders.weights.download", offline)
    papers.add_label("cooking")
    blank, no_guess = papers.export(tmp_path / "table.csv")
    assert blank.endswith("guess from: scan.pdf.")
    assert "no first guess" in no_guess
    assert "cooking" in read_csv(tmp_path / "table.csv")[0]
