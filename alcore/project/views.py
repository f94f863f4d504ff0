"""An item as the card shows it. Each call reads only that item."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from alcore.encoders import pooling
from alcore.errors import AlcoreError, UnreadableError
from alcore.items import passages
from alcore.items.documents import Document, page_preview, read_document
from alcore.items.pictures import preview
from alcore.project import bursts, guides, source, space
from alcore.project.search import Words
from alcore.project.store import OWN, Item, Store
from alcore.project.vectors import Vector, Vectors, from_blob

MAX_COLUMNS = 200  # of a row, on the card
GLIMPSED_COLUMNS, GLIMPSED_LETTERS = 12, 700
THUMBNAIL = 420  # pixels on the longest edge


def view(store: Store, item_id: int, label_id: int) -> dict[str, Any]:
    """What to show when this label is asked of this item, as JSON."""
    item = store.item(item_id)
    if store.kind == "picture":
        return {"kind": "picture", "frames": bursts.frames(store, item_id)}
    return _row(store, item) if store.kind == "row" else _document(store, item, label_id)


def glimpse(store: Store, item: Item, label: int | None, words: Words) -> dict[str, Any]:
    """What a small tile shows of an item, as JSON. With neither text nor cells it is a picture."""
    if store.kind == "picture":
        return {}
    if store.kind == "row":
        row = _row(store, item)
        return {"cells": list(zip(row["columns"], row["values"], strict=True))[:GLIMPSED_COLUMNS]}
    try:
        title, document = _read(store, item)
    except AlcoreError as error:
        return {"problem": str(error)}
    if document.pages and not document.text.strip():
        return {}
    span = _best_passage(store, item, document.text, label) if label else None
    start = max(0, span.start - len(title)) if span else 0
    return {
        "title": words.excerpt(title, 0, GLIMPSED_LETTERS, follow=False),
        "text": words.excerpt(document.text[len(title) :], start, GLIMPSED_LETTERS),
    }


def together(store: Store, item_id: int) -> list[int]:
    """The items that an answer about this one is about: itself, then the rest of its burst."""
    return [item_id, *(frame for frame in bursts.frames(store, item_id) if frame != item_id)]


def picture(store: Store, item_id: int, side: int, page: int = 0) -> bytes:
    """A JPEG of a picture, or of a PDF's page from 0, whose longest edge is at most `side`."""
    item = store.item(item_id)
    try:
        if (file := _file(store, item)) is None:
            raise LookupError(item_id)
        cached = _cached_thumbnail if side <= THUMBNAIL else cached_preview
        return cached(file, side, source.stamp(file), page if store.kind == "document" else None)
    except UnreadableError as error:
        raise AlcoreError(f"{item.name} can't be shown: {error}.") from error


def text(store: Store, item_id: int) -> str | None:
    """A document's whole text. None for an item of another kind."""
    return _read(store, store.item(item_id))[1].text if store.kind == "document" else None


@lru_cache(maxsize=64)
def cached_preview(file: Path, side: int, stamp: str, page: int | None = None) -> bytes:
    return preview(file, side) if page is None else page_preview(file, page, side)


# These are small, and a grid of them must not push the card's pictures out.
_cached_thumbnail = lru_cache(maxsize=1000)(cached_preview.__wrapped__)


def _file(store: Store, item: Item) -> Path | None:
    if item.absent:  # what has its name now is something else
        raise UnreadableError("its file has been deleted or replaced")
    return source.file(store, item)


def _read(store: Store, item: Item) -> tuple[str, Document]:
    """A document's title, and its whole text, which begins with any title."""
    title, whole, _ = store.content(item.id)
    if whole:
        return title, Document(whole)
    if item.digest and (kept := Vectors(store.folder).text(item.digest)):
        return "", Document(*kept)
    try:
        file = _file(store, item)
        return "", read_document(file) if file else Document("")
    except UnreadableError as error:
        raise AlcoreError(f"{item.name} can't be shown: {error}.") from error


def _document(store: Store, item: Item, label: int) -> dict[str, Any]:
    title, document = _read(store, item)
    span = _best_passage(store, item, document.text, label)
    body = document.text[len(title) :].lstrip("\n") if title else document.text
    skipped = len(document.text) - len(body)
    return {
        "kind": "document",
        "title": title,
        "text": body,
        # A browser counts a character beyond the first 65,536 as two.
        "passage": span
        and [len(body[: max(0, n - skipped)].encode("utf-16-le")) // 2 for n in span],
        "pages": len(document.pages),
        "page": document.page_of(span.start) if span else 0,
    }


def _best_passage(store: Store, item: Item, whole: str, label: int) -> passages.Span | None:
    spans = passages.split(whole)
    if len(spans) < 2 or store.encoder == OWN or not item.digest:
        return None
    vector = Vectors(store.folder).some([item.digest]).get(item.digest)
    if vector is None or len(space.passages(vector)) != len(spans):
        return None
    labels, guesses = _label_vectors(store, store.revision())
    if label not in labels:
        return None
    if not guesses[column := labels.index(label)].any():
        _label_vectors.cache_clear()  # its name has yet to be encoded
        return None
    return spans[pooling.best_passage(space.passages(vector), guesses, column)]


@lru_cache(maxsize=2)
def _label_vectors(store: Store, revision: str | None) -> tuple[list[int], Vector]:
    """The labels' ids and vectors. Thousands take too long to read for each document."""
    labels = store.label_texts()
    return list(labels), guides.label_vectors(store, labels)


def _row(store: Store, item: Item) -> dict[str, Any]:
    _, words, blob = store.content(item.id)
    cells, numbers = json.loads(words or "{}"), from_blob(blob or b"")
    names = json.loads(store.setting("features") or "[]") or range(len(numbers))
    places = np.flatnonzero(numbers)
    if len(numbers) <= 40 or len(places) > len(numbers) / 2:
        places = np.arange(len(numbers))
    shown = places[:MAX_COLUMNS]
    return {
        "kind": "row",
        "columns": [*cells, *(str(names[place]) for place in shown)],
        "values": [*cells.values(), *(_number(numbers[place]) for place in shown)],
        "more": len(places) - len(shown),
    }


def _number(value: np.float32) -> str:
    return "" if np.isnan(value) else str(value).removesuffix(".0")
