"""Writing files safely, and reading back a table that has been through a spreadsheet."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from alcore import AlcoreError, Project
from alcore.formats import huggingface, jsons, sheets, table, workbooks
from tests.exchange.conftest import ITEMS, LABELS
from tests.shapes import snapshot, triples

ANSWER = ("a/007.jpg", "fox", "yes")


@pytest.fixture
def exported(tmp_path):
    """A table with one answer, and guesses made at another threshold for each label."""
    chances = np.array([[1, 0.3, 0.01, 0.25, 0.99999, np.nan], [0.45, 0.6, 0, 0.3, 0.9, np.nan]]).T
    replies = np.full(chances.shape, -1, np.int8)
    replies[0, 0] = 1
    table.write(tmp_path / "t.csv", ITEMS, LABELS, [(chances, chances > [0.22, 0.5], replies)], {})
    return pd.read_csv(tmp_path / "t.csv")


@pytest.fixture
def bring_back(survey, tmp_path):
    def bring_back(frame, name="edited.csv", **how):
        save = frame.to_excel if name.endswith("xlsx") else frame.to_csv
        save(tmp_path / name, index=False, **how)
        survey.import_answers(tmp_path / name)
        return sorted(triples(survey))

    return bring_back


@pytest.mark.parametrize("dropped", ["^$", "guessed", "source", "probability", "^bare"])
def test_untouched_guesses_never_come_back(exported, bring_back, dropped):
    assert bring_back(exported.drop(columns=exported.filter(regex=dropped).columns)) == [ANSWER]


@pytest.mark.parametrize(
    "how", [{}, {"name": "edited.xlsx"}, {"sep": ";", "decimal": ",", "float_format": "%.1f"}]
)
def test_edited_guesses_come_back_as_answers(exported, bring_back, how):
    exported.loc[1, "fox"] = 0
    exported.loc[0, "bare soil"] = 1
    exported.loc[2, "fox source"] = "answer"
    exported.loc[3, "fox"] = None
    exported.loc[5, "fox"] = 0
    assert bring_back(exported[::-1], **how) == [
        ("a/007.jpg", "bare soil", "yes"),
        ANSWER,
        ("a/IMG_1.jpg", "fox", "no"),
        ("b/IMG_1.jpg", "fox", "no"),
        (ITEMS[5], "fox", "no"),
    ]


def test_without_the_list_of_guesses_a_plain_edit_is_still_seen(exported, bring_back):
    exported.loc[4, "fox"], exported.loc[2, "bare soil"] = 0, 1
    edits = [("=x.jpg", "fox", "no"), ANSWER, ("b/IMG_1.jpg", "bare soil", "yes")]
    assert bring_back(exported.drop(columns="guessed labels")) == edits


def test_a_table_whose_guesses_cannot_be_told_is_refused(exported, bring_back):
    with pytest.raises(AlcoreError, match=r"Row 3 .*has no column"):
        bring_back(exported.rename(columns=lambda title: title.replace("fox", "vixen")))
    with pytest.raises(AlcoreError, match="tell answers from guesses"):
        bring_back(exported[["item", *LABELS, "skipped labels"]])


def test_a_retyped_header_or_an_emptied_column_turns_no_guess_into_an_answer(exported, bring_back):
    assert bring_back(exported.rename(columns=str.upper)) == [ANSWER]
    assert bring_back(exported.assign(**{"guessed labels": "", "fox source": ""})) == [ANSWER]
    with pytest.raises(AlcoreError, match="should be answer or model"):
        bring_back(exported.replace("model", "Modell"))


def test_an_item_with_nothing_to_guess_from_has_no_guess(exported):
    row = exported.iloc[5]
    assert row[["fox", "fox probability", "guessed labels"]].isna().all()
    assert row["fox source"] == "unknown"


def test_a_workbook_holds_names_as_text_and_figures_as_numbers(make, tmp_path):
    project = make(["=1+1", "007"], ["@fox"])
    project.answer("007", "@fox", True)
    project.export(tmp_path / "t.xlsx")
    header, first, second = openpyxl.load_workbook(tmp_path / "t.xlsx").active.rows
    assert (header[1].value, first[0].value, first[0].data_type) == ("@fox", "=1+1", "s")
    assert [cell.value for cell in second[:4]] == ["007", 1, 1, "answer"]


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("table", "t.csv"),
        ("answers", "a.xlsx"),
        ("label-studio", "ls.json"),
        ("prodigy", "p.jsonl"),
        ("coco", "c.json"),
        ("huggingface", "hf"),
    ],
)
def test_an_export_that_fails_midway_leaves_what_was_there(
    survey, tmp_path, monkeypatch, format, name
):
    def full(*_):
        raise OSError(28, "No space left on device")

    survey.export(tmp_path / name, format)
    before = snapshot(tmp_path)
    survey.answer(*ANSWER)
    for module, function in (sheets, "render"), (workbooks, "render"), (huggingface, "render"):
        monkeypatch.setattr(module, function, full)
    monkeypatch.setattr(jsons.Labelled, "answers", full)
    with pytest.raises(AlcoreError, match="No space left"):
        survey.export(tmp_path / name, format)
    assert snapshot(tmp_path) == before
    monkeypatch.undo()
    survey.export(tmp_path / name, format)
    assert snapshot(tmp_path).keys() == before.keys() and snapshot(tmp_path) != before


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_file_that_is_open_in_excel_is_named_as_the_cause(survey, tmp_path, monkeypatch, name):
    def locked(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(AlcoreError, match="open in Excel"):
        survey.export(tmp_path / name)


def test_no_export_replaces_the_users_own_files(survey, tmp_path):
    survey.export(tmp_path / "hf", "huggingface")
    (tmp_path / "hf" / "train" / "mine.txt").write_text("notes")
    for target in tmp_path, tmp_path / "hf", survey.source, survey.path:
        with pytest.raises(AlcoreError, match="holds other things"):
            survey.export(target, "huggingface")
    with pytest.raises(AlcoreError, match="is a source"):
        survey.export(survey.source / "copy", "huggingface")


def test_the_source_table_is_not_written_over(save, tmp_path):
    source = save("id,a,b\nx,0.5,1.5\ny,2.5,0.1\n")
    project = Project.create(tmp_path / "project", source, LABELS)
    with pytest.raises(AlcoreError, match="is a source"):
        project.export(source)
