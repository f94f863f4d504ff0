"""Reading a source: which items it has, and what each holds."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from alcore import AlcoreError
from alcore.formats import features, records, truth
from alcore.project.survey import Choices, survey
from benchmarks.common import SHARED
from tests.shapes import photograph

IDS = ["007", "1904.11090", "NA", "=1+1"]
TEXTS = ["A fox, seen at dusk.", 'He said "no";\nthen he left.', "Le renard d'été", "여우가 왔다"]
ARFF = SHARED / "data" / "arff"


@pytest.fixture
def read(tmp_path):
    def run(content, name="table.csv", encoding="utf-8", **choices):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return survey(tmp_path / name, Choices(**choices))

    return run


def texts(found):
    return {entry.path: entry.text or entry.problem for entry in found.entries}


def numbers(found):
    return {entry.path: entry.vector.tolist() for entry in found.entries if not entry.problem}


def delimited(separator, rows):
    return "".join(
        separator.join('"' + cell.replace('"', '""') + '"' for cell in row) + "\r\n" for row in rows
    )


@pytest.mark.parametrize(
    ("name", "separator", "encoding", "above"),
    [
        ("a.csv", ",", "utf-8", ""),
        ("a.csv", ";", "utf-8-sig", "Field notes\r\n\r\n"),
        ("a.csv", ",", "utf-8", "Field notes, spring\r\n"),
        ("a.tsv", "\t", "utf-16", ""),
    ],
)
def test_a_table_of_texts_keeps_ids_and_texts_as_typed(read, name, separator, encoding, above):
    rows = [("ID", "Text"), *zip(IDS, TEXTS, strict=True), ("", "")]
    found = read(above + delimited(separator, rows), name, encoding)
    assert (found.kind, texts(found)) == ("document", dict(zip(IDS, TEXTS, strict=True)))


def test_a_workbook_is_read_wherever_its_table_begins(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Notes"],
        [],
        *([None, *pair] for pair in [("id", "text"), ("007", TEXTS[1]), (12, TEXTS[2])]),
    ]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert texts(survey(tmp_path / "a.xlsx", Choices())) == {"007": TEXTS[1], "12": TEXTS[2]}


def test_json_lines_keep_a_number_as_typed_and_survive_half_an_emoji(read):
    lines = '{"id": 1904.11090, "data": {"text": "One\\u2028two"}}\n\n'
    lines += '{"data": {"text": "Cut \\ud83d"}, "id": "b", "tags": ["x"]}\r\n{"id": 3}'
    assert texts(read(lines, "a.jsonl")) == {
        "1904.11090": "One\ntwo",
        "b": "Cut ?",
        "3": "it has no text",
    }


def test_json_may_be_one_list_and_may_hold_vectors(read):
    records = [{"id": "a", "embedding": [0.5, 1]}, {"id": "b", "embedding": [2, -3e2]}]
    assert numbers(read(json.dumps(records), "a.json")) == {"a": [0.5, 1], "b": [2, -300]}


LONG = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen " * 2
SHORT = "Anna Berg and Carl Dahl"


@pytest.mark.parametrize(
    ("header", "cells", "id_column", "text_columns"),
    [
        ("id,title,abstract,authors", f"Fox,{LONG},{SHORT}", "id", ["title", "abstract"]),
        ("ticket,Subject,story,year", f"Fox,{LONG},2020", "ticket", ["Subject", "story"]),
        ("paper_id,by,what happened", f"{SHORT},{LONG}", "paper_id", ["what happened"]),
        (",review_text,stars", "Good,5", "column 1", ["review_text"]),
        ("code,word", "fox", "code", ["word"]),
        ("text,fox,year", "1,2020", "#", ["text"]),
    ],
)
def test_the_columns_are_told_from_names_and_contents(read, header, cells, id_column, text_columns):
    found = read(f"{header}\na1,{cells}\na2,{cells}\n")
    assert found.columns == {"id_column": id_column, "text_columns": text_columns}


def test_chosen_columns_are_joined_under_a_title(read):
    table = f"n,Pro,Con\n1,{SHORT},{SHORT}!\n2,,{SHORT}\n"
    with pytest.raises(AlcoreError, match="--text-column for each, from Pro, Con"):
        read(table)
    first, second = read(table, text_columns=["pro", "con"], id_column="#").entries
    assert (first.path, first.title, first.text) == ("0", SHORT, f"{SHORT}\n\n{SHORT}!")
    assert (second.title, second.text) == ("", SHORT)


def test_a_row_without_an_id_is_listed_and_a_repeated_row_counts_once(read):
    found = read("id,text\na,One\n,Two\na,One\nid,text\nb,Three\n")
    assert texts(found) == {"a": "One", "(row 3)": "it has no id", "b": "Three"}


@pytest.mark.parametrize(
    "table",
    [
        "id,a,b\n007,1234.5,-2\nNA,0.25,30\n",
        "id;a;b\n007;1234,5;-2\nNA;0,25;30\n",
        "id;a;b\n007;1.234,5;−2\nNA;,25;30\n",
        'Weights\n\nid,a,b\n007,"1,234.5", -2\n\nNA,.25,3E1\n',
        "sample,a,b,fox,site\n007,1234.5,-2,1,north\nNA,0.25,30,0,south\n",
        'id,a,b\n007,"$1,234.50",(2)\nNA,０．２５,30\nTotal,1234.75,28\n',
        ",0,1\n007,1234.5,-2\nNA,0.25,30\n",
        "007,1234.5,-2\nNA,0.25,30\n",
    ],
)
def test_numbers_are_read_as_any_country_writes_them_and_labels_are_left_out(read, table):
    assert numbers(read(table, labels=["Fox"])) == {"007": [1234.5, -2], "NA": [0.25, 30]}


def test_numbers_with_no_ids_are_named_by_row(read):
    for table in ("0.5,1.5\n2.5,3.5\n", "f0,f1\n0.5,1.5\n2.5,3.5\n"):
        assert numbers(read(table)) == {"0": [0.5, 1.5], "1": [2.5, 3.5]}


def test_a_blank_is_kept_as_unknown_and_a_row_of_them_is_listed(read):
    found = read("id,a,b\nx,1,#DIV/0!\ny,NA,?\nz,inf,1\n")
    assert [entry.problem for entry in found.entries] == [
        None,
        "it has no numbers",
        "its vector holds NaN or infinity",
    ]
    assert np.isnan(found.entries[0].vector[1])


@pytest.mark.parametrize(
    ("table", "choices", "cause"),
    [
        ("", {}, "is empty"),
        ("id,text\n", {}, "no rows"),
        ("id,text\na,One\na,Two\n", {}, 'Rows 2 and 3 .* share the id "a"'),
        ("id,text\na,One\nb,Two\nc,Three, four\n", {}, "Row 4 .* more cells"),
        ("id,text\na,One\n", {"text_columns": ["body"]}, 'no column "body"; choose from id, text'),
        ("id,text\na,\n", {"text_columns": ["text"]}, "a: it has no text"),
        (f"id,text\n{'a' * 1001},One\n", {}, "limit of 1,000 characters"),
        ("paper,mass\n1904.11090,2.5\n1904.2,3.5\n", {}, "could be an id or a feature"),
        ("id,a\n" + "".join(f"{n},1\n" for n in range(9)) + "9,<0.1\n", {}, 'Row 11 .* "<0.1"'),
        ('{"id": 1, "text": "a"}\n{"id": 2,\n', {"name": "a.jsonl"}, "at line 2"),
        ("[" * 100_000, {"name": "a.json"}, "not sound JSON"),
        ("id,text\na,One\n", {"name": "a.npy"}, "not a NumPy file"),
        ("id,text\na,One\n", {"name": "a.parquet"}, "not a table"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_table_names_its_cause(read, table, choices, cause):
    with pytest.raises(AlcoreError, match=cause):
        read(table, **choices)


def test_an_array_is_named_by_row_and_its_failed_rows_are_listed(tmp_path):
    array = np.asfortranarray([[1, 2], [np.nan, 1], [3, 4]], ">f8")
    np.save(tmp_path / "a.npy", array)
    np.savez_compressed(tmp_path / "a.npz", features=array, truth=array, names=["x", "y", "z"])
    np.savez(tmp_path / "only.npz", array[:, None])
    for name in ("a.npy", "a.npz", "only.npz"):
        assert numbers(survey(tmp_path / name, Choices())) == {"0": [1, 2], "2": [3, 4]}


class Marker:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def test_nothing_is_ever_unpickled(tmp_path):
    objects = np.array([[Marker(tmp_path / "ran")]], object)
    np.save(tmp_path / "a.npy", objects)
    np.savez(tmp_path / "a.npz", features=objects)
    np.savez(tmp_path / "names.npz", features=[[1.0]], names=objects[0])
    for name in ("a.npy", "a.npz"):
        with pytest.raises(AlcoreError, match="Python objects"):
            survey(tmp_path / name, Choices())
    assert survey(tmp_path / "names.npz", Choices()).names == ["0"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "shape", [(10**7, 10**3), (1, features.MAX_DIMENSIONS + 1), (2_000_001, 2)]
)
def test_an_array_past_a_limit_is_refused_from_its_header(tmp_path, shape):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f4", "fortran_order": False, "shape": shape}
    )
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("features.npy", header.getvalue())
    with pytest.raises(AlcoreError, match="over the limit"):
        survey(tmp_path / "a.npz", Choices())


def test_too_many_items_are_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_ITEMS", 1)
    with pytest.raises(AlcoreError, match="limit of 1 items"):
        read("id,text\na,One\nb,Two\n", "a.txt")
    (tmp_path / "b.txt").touch()
    with pytest.raises(AlcoreError, match="limit of 1 items"):
        survey(tmp_path, Choices())


@pytest.mark.parametrize(
    ("files", "kind", "names"),
    [
        ("a.jpg b.JPG README.md", None, "a.jpg b.JPG"),
        ("images/a.jpg labels/a.txt classes.txt", None, "images/a.jpg"),
        ("a.pdf b.docx ~$b.docx logo.png", None, "a.pdf b.docx"),
        ("a.pdf b.docx logo.png", "picture", "logo.png"),
    ],
)
def test_a_mixed_folder_is_of_its_commoner_kind_and_says_what_is_left(tmp_path, files, kind, names):
    for name in files.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = survey(tmp_path, Choices(kind))
    assert found.names == names.split()
    assert found.notes[0].startswith("Left out")


def test_own_vectors_are_matched_by_name_or_else_by_order(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    for name in ("a.jpg", "sub/b.jpg", "z.jpg"):
        (tmp_path / "in" / name).touch()
    (tmp_path / "v.csv").write_text("file,x,y\nb,3,4\nC:\\in\\a.jpg,1,2\nq.jpg,0,0\n")
    np.savez(tmp_path / "v.npz", features=[[3, 4], [1, 2]], names=["sub/b.jpg", "a.jpg"])
    np.save(tmp_path / "v.npy", [[1, 2], [3, 4], [np.nan, 0]])
    for name in ("v.csv", "v.npz", "v.npy"):
        found = survey(tmp_path / "in", Choices(vectors=tmp_path / name))
        assert numbers(found) == {"a.jpg": [1, 2], "sub/b.jpg": [3, 4]}
        assert found.entries[2].problem
    np.save(tmp_path / "short.npy", [[1, 2]])
    with pytest.raises(AlcoreError, match="1 vector for 3 pictures"):
        survey(tmp_path / "in", Choices(vectors=tmp_path / "short.npy"))


@pytest.mark.skipif(not ARFF.is_dir(), reason="needs the shared ARFF files")
@pytest.mark.parametrize(
    ("name", "items", "dimensions"),
    [
        ("Music", 592, 71),
        ("Music_missing_classes", 592, 71),
        ("medical", 978, 1449),
        ("enron", 1702, 1001),
        ("yeast", 2417, 103),
    ],
)
def test_published_arff_files_give_their_features_and_none_of_their_labels(name, items, dimensions):
    found = survey(ARFF / f"{name}.arff", Choices())
    assert (len(found.names), found.dimensions) == (items, dimensions)


def test_a_workbooks_table_is_found_behind_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    for line in "Survey of replies", "Exported on 1 May":
        book.active.append([line])
    replies = book.create_sheet("Replies")
    for row in ["id", "text", "fox"], ["a", "A fox crossed.", 1], ["b", "Nothing stirred.", 0]:
        replies.append(row)
    book.save(file := tmp_path / "t.xlsx")
    found = survey(file, Choices())
    assert texts(found) == {"a": "A fox crossed.", "b": "Nothing stirred."}
    assert found.notes[0] == "Only the sheet Replies was read, and not: About."
    assert truth.read(file, found.names, ["fox"], folder="t.xlsx").values["b"] == {"fox": False}


def test_a_json_file_may_wrap_its_rows_in_an_object(read):
    rows = '[{"id": 1.50, "text": "One fox"}, {"id": "b", "text": "Two foxes"}]'
    found = read(f'{{\n"count": 2,\n"results": {rows}\n}}', "t.json")
    assert texts(found) == {"1.50": "One fox", "b": "Two foxes"}


@pytest.mark.parametrize(
    ("content", "name", "limit"),
    [
        ('{"x": 1}\n' * 4 + "cut sh", "t.jsonl", "2 items"),
        ("id,a,b,c\nr,1,2,3", "t.csv", "3 columns"),
    ],
)
def test_a_table_past_a_limit_is_refused_before_it_is_parsed(
    read, monkeypatch, content, name, limit
):
    monkeypatch.setattr(records, "MAX_ITEMS", 2)
    monkeypatch.setattr(records, "MAX_COLUMNS", 3)
    with pytest.raises(AlcoreError, match=f"limit of {limit}"):
        read(content, name)


def test_beside_a_folder_the_id_column_is_that_of_the_vectors(tmp_path):
    photograph(tmp_path / "tiles" / "a.jpg", 0)
    (tmp_path / "v.csv").write_text("id,tile,x,y\nrun 1,a.jpg,0.5,1.5\n")
    found = survey(tmp_path / "tiles", Choices(id_column="tile", vectors=tmp_path / "v.csv"))
    assert numbers(found) == {"a.jpg": [0.5, 1.5]}
