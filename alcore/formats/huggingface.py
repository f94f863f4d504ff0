"""The ``huggingface`` format: a folder that `datasets.load_dataset` reads. Unknown is null."""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from alcore.errors import AlcoreError
from alcore.formats import disk, jsons, table
from alcore.formats.columns import Column, render
from alcore.formats.found import Found, Gatherer
from alcore.formats.jsons import Labelled, Record, dump
from alcore.formats.replies import NO, SKIP, YES, reply
from alcore.words import some, storable

_METADATA, _CARD = "train/metadata.jsonl", "README.md"
_TEXTS = "train/data.jsonl"
_SIGNATURE = "Answers from alcore"
_SUFFIX = " (label)"
_TAKEN = re.compile(r"(?s)(.*_)?file_names?|image|text|label|.* \(label\)")
# `datasets` takes these words in a path for the name of a split, hides what starts with a dot or
# two underscores, and reads some marks as patterns or as parts of an address.
_MISREAD = re.compile(
    r"(?i)(?<![a-z])(train|training|val|valid|validation|dev|test|testing|eval|evaluation)(?![a-z])"
    r"|(^|/)(\.|__|renamed/)|[\\:*?\[\]<>|\"\x00-\x1f]|\s(/|$)"
)


def check_target(folder: Path) -> None:
    """Only an empty folder is replaced, or an earlier export to which nothing has been added."""
    if not folder.exists():
        return
    if folder.is_dir():
        present = {path.relative_to(folder).as_posix() for path in _files(folder)}
        ours = {_CARD, _METADATA, _TEXTS}
        if _CARD in present and _SIGNATURE.encode() in disk.read_bytes(folder / _CARD):
            lines = jsons.read(folder / _METADATA) if _METADATA in present else ()
            present -= ours | {f"train/{line.get('file_name')}" for line in lines}
        if not present:
            return
    raise AlcoreError(f"{folder} holds other things than an export; name a new folder.")


def _files(folder: Path) -> Iterator[Path]:
    litter = (".DS_Store", "Thumbs.db", "desktop.ini")
    return (path for path in folder.rglob("*") if not path.is_dir() and path.name not in litter)


def write(folder: Path, labelled: Labelled, progress: Callable[[int], None]) -> None:
    titles = [label + _SUFFIX if _TAKEN.fullmatch(label) else label for label in labelled.labels]
    rows = range(len(labelled.items))
    with disk.replacing(folder, folder=True) as draft:
        (draft / "train").mkdir()
        if labelled.picture:
            first, cells = "file_name", _file_names(labelled.items)
            for row in rows:
                _copy(labelled.picture(row), draft / "train" / cells[row])
                progress(row + 1)
        else:
            first, cells = "text", list(map(labelled.text, rows))
        texts = {first: Column.of(cells), "item": Column.of(labelled.items)}
        texts[table.SKIPPED] = table.join(labelled.labels, labelled.replies == SKIP)
        columns = [
            Column([f"{dump(title)}: {dump(cell)}" for cell in column.values], column.codes)
            for title, column in texts.items()
        ]
        columns[2:2] = (
            Column([f"{dump(title)}: {word}" for word in ("0", "1", "null", "null")], replies)
            for title, replies in zip(titles, labelled.replies.T, strict=True)
        )
        # The columns' types are told from the first lines, so each label's first answer goes there.
        known = (labelled.replies == YES) | (labelled.replies == NO)
        leading = np.isin(rows, known.argmax(axis=0)) if len(rows) else np.zeros(0, bool)
        columns = [column.take(np.argsort(~leading, kind="stable")) for column in columns]
        blocks = render([columns], lambda cell, _: cell, ", ")
        lines = (f"{{{line}}}\n" for block in blocks for line in block)
        jsons.write_lines(draft / (_METADATA if labelled.picture else _TEXTS), lines)
        jsons.write_lines(draft / _CARD, _card(pictures=bool(labelled.picture)))


def _file_names(items: Sequence[str]) -> list[str]:
    """Each picture keeps its name, unless that would be misread or clash on some disk."""
    names, taken = [], set()
    for row, item in enumerate(items):
        keep = not _MISREAD.search(item) and item.casefold() not in taken
        names.append(item if keep else f"renamed/{row}{Path(item).suffix}")
        taken.add(item.casefold())
    return names


def _copy(picture: Path, target: Path) -> None:
    if not picture.is_file():
        raise AlcoreError(f"{picture} is gone; put it back, or say where its folder is now.")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(picture, target)


def _card(*, pictures: bool) -> str:
    call = '"imagefolder", data_dir=FOLDER' if pictures else "FOLDER"
    return (
        f"# {_SIGNATURE}\n\nEach label's column holds 1 for yes, 0 for no, and null where nobody "
        f"has answered. `item` is the name in the project.\n\n    datasets.load_dataset({call})\n"
    )


def fits(first: Record) -> bool:
    return "item" in first and table.SKIPPED in first


def read(file: Path, lines: Iterable[Record]) -> Found:
    """A file that `write` made."""
    gatherer, unread = Gatherer(), dict[str, None]()
    others, meaning = {"file_name", "text", "item", table.SKIPPED}, lru_cache(256)(reply)

    def take(line: Record) -> None:
        answers = []
        for title, value in line.items():
            if value is None or title in others:
                continue
            if (said := meaning(str(value))) is None:
                unread[_cell(title)] = None
            else:
                answers.append((title.removesuffix(_SUFFIX), said))
        if skipped := line.get(table.SKIPPED):
            answers += [(label, SKIP) for label in table.split(skipped)]
        gatherer.add(line["item"], answers)

    jsons.each(file, lines, "alcore", take)
    notes = [f"Not read, being neither 1 nor 0: values of {some([*unread], 8)}."] if unread else []
    return gatherer.found("huggingface", notes)


def tables_in(folder: Path) -> list[Path]:
    """The files with the labels of a data set's splits."""
    patterns = ("metadata.jsonl", "*/metadata.jsonl", _TEXTS, "metadata.csv", "*/metadata.csv")
    for kind in (patterns[:3], patterns[3:]):
        if files := sorted(file for pattern in kind for file in folder.glob(pattern)):
            return files
    raise AlcoreError(f"{folder} is a folder with no metadata.jsonl in it; name a file to import.")


def as_rows(lines: Iterable[Record]) -> Iterator[list[str]]:
    """Anyone's flat records as a sheet, with a header."""
    lines = list(lines)
    titles = list(dict.fromkeys(title for line in lines for title in line))
    yield list(map(_cell, titles))
    for line in lines:
        yield [_cell(line.get(title)) for title in titles]


def _cell(value: object) -> str:
    """Null is a question mark, since a blank could be taken for an unmarked cell."""
    if isinstance(value, dict) and "choices" in value:  # as in Label Studio's JSON-MIN
        value = value["choices"]
    if isinstance(value, list):
        return "\n".join(map(_cell, value))
    text = "?" if value is None else value if isinstance(value, str) else json.dumps(value)
    return storable(text)
