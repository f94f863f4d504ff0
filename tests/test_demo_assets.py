"""The demo collection is complete, small, and agrees with itself and with the encoder."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from alcore.encoders import dinov2

ASSETS = Path(__file__).resolve().parents[1] / "assets"
DEMO = ASSETS / "demo"


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def pictures():
    return sorted(path for path in (DEMO / "pictures").iterdir() if not path.name.startswith("."))


@pytest.fixture(scope="module")
def truth():
    """{item: {label: 0 or 1}}"""
    rows = read_rows(DEMO / "truth.csv")
    return {row.pop("item"): {label: int(cell) for label, cell in row.items()} for row in rows}


@pytest.fixture(scope="module")
def labels(truth):
    return list(next(iter(truth.values())))


@pytest.fixture(scope="module")
def vectors():
    with np.load(DEMO / "vectors.npz", allow_pickle=False) as file:
        return dict(file)


def test_there_are_enough_pictures_and_labels(pictures, labels):
    assert len(pictures) >= 800
    assert len(labels) >= 10


def test_every_label_has_enough_yeses(truth, labels):
    for label in labels:
        column = [row[label] for row in truth.values()]
        assert set(column) == {0, 1}, label
        assert sum(column) >= 25, label


def test_most_pictures_carry_two_or_more_labels(truth):
    assert sum(sum(row.values()) >= 2 for row in truth.values()) > len(truth) / 2


@pytest.mark.parametrize(
    ("narrow", "broad"),
    [
        ("bird", "animal"),
        ("insect", "animal"),
        ("four-legged animal", "animal"),
        ("fruit", "food"),
        ("dessert", "food"),
    ],
)
def test_a_narrow_label_implies_its_broad_one(truth, narrow, broad):
    assert [item for item, row in truth.items() if row[narrow] > row[broad]] == []


def test_assets_stay_under_12_mb():
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 12_000_000


def test_every_file_lists_each_picture_once(pictures, vectors):
    names = [path.name for path in pictures]
    assert [row["item"] for row in read_rows(DEMO / "truth.csv")] == names
    assert [row["item"] for row in read_rows(DEMO / "credits.csv")] == names
    assert vectors["names"].tolist() == names


def test_names_give_nothing_away(pictures):
    assert all(re.fullmatch(r"\d{4}\.webp", path.name) for path in pictures)


def test_pictures_are_large_enough_to_project(pictures):
    for path in pictures:
        with Image.open(path) as picture:
            assert max(picture.size) >= 500, path.name


def test_no_two_pictures_are_identical(pictures):
    assert len({path.read_bytes() for path in pictures}) == len(pictures)


def test_vectors_are_finite_and_distinct(pictures, vectors):
    features = vectors["features"]
    assert features.dtype == np.float16
    assert features.shape == (len(pictures), dinov2.DIMENSIONS)
    assert np.isfinite(features).all()
    assert len(np.unique(features, axis=0)) == len(pictures)


def test_vectors_come_from_the_full_graph(vectors):
    assert vectors["encoder"].item() == dinov2.FULL_NAME, "run assets/build_demo.py --vectors-only"


def test_truth_is_what_the_selection_says(truth):
    selected = {
        row["source"]: set(filter(None, row["labels"].split(";")))
        for row in read_rows(ASSETS / "demo_selection.csv")
    }
    built = {
        row["source"]: {label for label, yes in truth[row["item"]].items() if yes}
        for row in read_rows(DEMO / "credits.csv")
    }
    assert built == selected


def test_credits_give_the_licence_and_define_every_label(truth, labels):
    text = (DEMO / "CREDITS.md").read_text(encoding="utf-8")
    assert "Public Domain" in text
    assert "model-labelled" in text
    for label in labels:
        assert f"| {label} | {sum(row[label] for row in truth.values())} |" in text


def test_credits_hold_no_email_addresses():
    assert "@" not in (DEMO / "credits.csv").read_text(encoding="utf-8")
