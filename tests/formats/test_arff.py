import numpy as np
import pytest

from alcore import AlcoreError, Project
from alcore.formats import arff
from benchmarks.common import SHARED
from tests.shapes import command, triples

HEAD = """% a comment
@RELATION\t'toy: -C 2'
@attribute fox {0,1}
@attribute 'bare soil' {0,1}
@attribute size numeric
@attribute colour {red,blue}
@attribute seen date "yyyy-MM-dd"
@data
"""
DENSE = HEAD + "1,?,0.5,blue,2024-01-02\n0,0,?,red,?\n"
SPARSE = HEAD + "{0 1,1 ?,2 0.5,3 blue,4 2024-01-02}\n{2 ?,4 ?}\n"


@pytest.fixture
def save(tmp_path):
    def save(text, name="toy.arff"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("text", [DENSE, SPARSE, DENSE.replace("\n", "\r\n")], ids=range(3))
def test_a_question_mark_is_unknown_and_an_omitted_label_is_no(save, text):
    data = arff.read(save(text))
    assert (data.labels, data.answers.tolist()) == (["fox", "bare soil"], [[1, -1], [0, 0]])
    assert data.columns == ["size", "colour=red", "colour=blue"]
    np.testing.assert_array_equal(data.features, [[0.5, 0, 1], [np.nan, 1, 0]])
    assert data.texts == {"seen": ["2024-01-02", ""]}


def test_mulans_side_file_comes_before_a_stale_count(save):
    save('<labels xmlns="urn:mulan"><label name="bare soil"/></labels>', "toy.xml")
    assert arff.read(save(DENSE, "toy-train.arff")).labels == ["bare soil"]


def test_a_negative_count_means_the_last_attributes(save):
    text = "@relation 'x: -C -1'\n@attribute a real\n@attribute b {1,0}\n@data\n3,1\n"
    assert arff.read(save(text)).answers.tolist() == [[1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DENSE + "1,0\n", "not a sound ARFF"),
        ("item,fox\n", "not a sound ARFF"),
        (HEAD, "no rows"),
        (DENSE.replace("-C 2", "-C 3"), '"size" .* not 0 or 1'),
        (DENSE.replace("-C 2", "-C 9"), "more labels"),
    ],
    ids=range(5),
)
def test_a_faulty_file_is_refused_with_the_cause(save, text, cause):
    with pytest.raises(AlcoreError, match=cause):
        arff.read(save(text))


def test_too_many_values_are_refused(save, monkeypatch):
    monkeypatch.setattr(arff, "MAX_CELLS", 5)
    with pytest.raises(AlcoreError, match="over the limit"):
        arff.read(save(DENSE))


def test_rows_are_matched_only_to_the_source_that_they_came_from(save, tmp_path):
    project = Project.create(tmp_path / "project", save(DENSE), ["fox", "bare soil"])
    project.add(save(HEAD + "0,1,7,red,?\n?,?,8,red,?\n", "more.arff"))
    project.import_answers(tmp_path / "more.arff")
    assert triples(project) == [("more/0", "fox", "no"), ("more/0", "bare soil", "yes")]
    with pytest.raises(AlcoreError, match="are not the project's"):
        project.import_answers(save(HEAD + "1,1,7,red,?\n", "other.arff"))


@pytest.mark.skipif(
    not (SHARED / "data" / "arff").exists(), reason="needs MEKA's and Mulan's files"
)
@pytest.mark.parametrize(
    ("name", "items", "features", "labels", "yes", "unknown"),
    [
        ("Music", 592, 71, 6, 1107, 0),
        ("Music_missing_classes", 592, 71, 6, 0, 3552),
        ("yeast", 2417, 103, 14, 10241, 0),
        ("medical", 978, 1449, 45, 1218, 0),
        ("enron", 1702, 1001, 53, 5750, 0),
    ],
)
def test_the_published_files_have_their_counts(name, items, features, labels, yes, unknown):
    data = arff.read(SHARED / "data" / "arff" / f"{name}.arff")
    assert (data.features.shape, data.answers.shape) == ((items, features), (items, labels))
    assert ((data.answers == 1).sum(), (data.answers == -1).sum()) == (yes, unknown)


def test_its_labels_serve_as_the_truth(save, tmp_path):
    file = save(DENSE)
    project = Project.create(tmp_path / "project", file, ["Fox", "bare soil", "sky"], truth=file)
    assert sorted(project.store.truth()) == [(1, 1, True), (2, 1, False), (2, 2, False)]
    assert project.notes[-1] == "Labels with no truth: sky."
    with pytest.raises(AlcoreError, match=r"3 rows of other\.arff have no names"):
        project.set_truth(save(DENSE + "1,1,2,red,?\n", "other.arff"))


def test_the_command_takes_its_labels_from_mulans_side_file(save, tmp_path):
    side = save('<labels xmlns="m"><label name="bare soil"/></labels>', "toy.xml")
    command("new", tmp_path / "project", save(DENSE), "--labels", side)
    assert Project.open(tmp_path / "project").labels == ["bare soil"]


def test_an_import_counts_the_unknowns(save, tmp_path):
    project = Project.create(tmp_path / "project", save(DENSE), ["fox", "bare soil"])
    summary = project.import_answers(tmp_path / "toy.arff")
    assert summary.answers == 3
    assert summary.notes == ["Pairs with a question mark, which stay unknown: 1."]
