"""Browsing, grids, the history and slips, through Python."""

import numpy as np
import pytest

from alcore import AlcoreError, Project
from alcore.project.demo import open_demo
from alcore.project.search import Words
from tests.shapes import read_csv


@pytest.fixture
def clusters(tmp_path):
    """60 rows, of which the even ones are foxes and lie apart from the odd ones."""
    features = np.random.default_rng(0).standard_normal((60, 6)) + 100
    features[::2, :3] += 4
    np.save(tmp_path / "rows.npy", features)
    project = Project.create(tmp_path / "project", tmp_path / "rows.npy", ["fox", "owl"])
    project.answer_items("fox", {str(n): n % 2 == 0 for n in range(30)})
    return project


def test_the_filters_choose_the_rows_of_the_exported_table(clusters, tmp_path):
    clusters.answer("41", "fox", "skip")
    clusters.export(tmp_path / "table.csv")
    table = {row["item"]: row for row in read_csv(tmp_path / "table.csv")}
    chance = {item: float(row["fox probability"]) for item, row in table.items()}
    for value in None, True, False:
        for source, word in (None, None), ("answered", "answer"), ("guessed", "model"):
            found = clusters.browse("fox", value=value, source=source)
            assert set(found) == {
                item
                for item, row in table.items()
                if value in (None, row["fox"] == "1") and word in (None, row["fox source"])
            }
            assert [chance[item] for item in found] == sorted(map(chance.get, found), reverse=True)
    assert set(clusters.browse("fox", belief=(0.5, 1))) == {i for i in table if chance[i] >= 0.5}
    assert clusters.browse(source="skipped") == ["41"]
    bare = [item for item, row in table.items() if row["fox"] == row["owl"] == "0"]
    assert clusters.browse(value=False) == sorted(bare)
    assert clusters.labels_of("2")[0] == ("2", "fox", True, 1, "yes")


def test_more_like_one_item_are_its_cluster(clusters):
    found = clusters.browse(like="40")
    assert found[0] == "40"
    assert all(int(item) % 2 == 0 for item in found[:20])


def test_a_grid_offers_the_likeliest_unanswered_and_is_undone_whole(clusters):
    offered = clusters.candidates("fox", 12)
    assert all(int(c.item) >= 30 and int(c.item) % 2 == 0 and c.value for c in offered)
    clusters.answer_items("fox", {cell.item: cell.value for cell in offered})
    assert len(clusters.candidates("fox", 99)) == 18
    clusters.undo()
    assert [cell.item for cell in clusters.candidates("fox", 12)] == [c.item for c in offered]


def test_a_slip_is_listed_until_it_has_had_a_second_look(clusters):
    assert clusters.slips() == []
    clusters.answer("4", "fox", False)
    clusters.answer("7", "owl", True)  # a label's only yes
    assert [slip[:3] for slip in clusters.slips()] == [("4", "fox", "no")]
    clusters.settle({("4", "fox"): False})
    assert clusters.slips() == []
    clusters.undo()
    assert len(clusters.slips()) == 1


def test_the_example_that_starts_a_label_is_not_doubted(clusters):
    clusters.answer("40", "owl", True)
    clusters.answer_items("owl", {str(n): n % 2 == 1 for n in range(30)})
    assert clusters.slips() == []
    clusters.take_back(clusters.history(31)[-1])
    clusters.answer("40", "owl", True)
    assert [slip[:2] for slip in clusters.slips()] == [("40", "owl")]


def test_the_history_says_who_gave_what_and_whether_it_stands(clusters):
    clusters.set_annotator("Émile")
    clusters.answer("29", "fox", True)
    new, old = clusters.history(2)
    assert (*new[:4], new.stands, new.together) == ("29", "fox", "yes", "Émile", True, 1)
    assert (*old[:3], old.stands, old.together) == ("29", "fox", "no", False, 30)
    assert clusters.history(annotator="émi") == [new]
    assert clusters.history(label="owl") == []
    clusters.take_back(old)
    assert clusters.history() == [new]


def test_one_answer_of_a_grid_is_taken_back_alone(clusters):
    before, given = clusters.history(), clusters.history(3)[-1]
    assert "27" not in [cell.item for cell in clusters.candidates("fox", 99)]
    for _ in range(2):  # as when the page sends it again
        clusters.take_back(given, alone=True)
    assert clusters.history() == [g._replace(together=29) for g in before if g.item != "27"]
    assert "27" in [cell.item for cell in clusters.candidates("fox", 99)]
    assert ("27", "fox") in [question[:2] for question in clusters.ask(200)]
    clusters.answer("40", "owl", True)
    clusters.take_back(clusters.history(1)[0], alone=True)
    assert clusters.undo()
    assert (clusters.history(), clusters.undo()) == ([], False)


def test_a_search_wants_every_word_at_the_start_of_a_word_or_anywhere_in_the_name(tmp_path):
    texts = ["Modern ART in a Café", "a part of art and more art", "a part\napart", "東京の美術館"]
    rows = "".join(f'doc{n},"{text}"\n' for n, text in enumerate(texts))
    (tmp_path / "rows.csv").write_text("id,note\n" + rows, "utf-8")
    np.save(own := tmp_path / "vectors.npy", np.eye(4))
    project = Project.create(tmp_path / "project", tmp_path / "rows.csv", ["fox"], vectors=own)
    assert project.browse(words="art") == ["doc1", "doc0"]
    assert project.browse(words="cafe art") == ["doc0"]
    assert project.browse(words='"part apart"') == ["doc2"]
    assert project.browse(words="美術") == project.browse(words="C3") == ["doc3"]
    assert project.browse(words="(.*") == project.browse(words="note") == []


def test_a_search_reads_documents_from_files():
    assert open_demo("document").browse(words="mottled rodent") == ["Barn owl.txt"]


def test_an_excerpt_begins_near_the_first_hit_and_marks_it_as_it_was_written():
    parts = Words("strasse CAFE").excerpt("word " * 99 + "Straße am Café", 0, 200)
    assert parts[1::2] == ["Straße", "Café"]
    assert parts[0].startswith("…word") and len(parts[0]) < 70


@pytest.mark.parametrize(
    "wrong",
    [
        {"source": "mine"},
        {"belief": (0.9, 0.1)},
        {"order": "unsure"},
        {"like": "x"},
        {"value": "no"},
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(clusters, wrong):
    with pytest.raises(AlcoreError):
        clusters.browse(**wrong)
