"""What a source offers, in one shape whatever it is: a folder, a table of texts, or vectors."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alcore.errors import AlcoreError, UnreadableError
from alcore.formats import features, records, texts
from alcore.formats.features import Features
from alcore.formats.labels import fold
from alcore.formats.names import Names
from alcore.formats.records import ROW_NUMBER, Records
from alcore.items.documents import MAX_CHARACTERS, is_document, read_document, tidy
from alcore.items.folder import find_files
from alcore.items.kinds import is_picture
from alcore.project import links
from alcore.project.store import Form, Kind
from alcore.project.vectors import Vector
from alcore.words import count, some, storable

VECTOR_FILES = (*features.ARRAYS, ".arff")
TABLE_FILES = (*records.SUFFIXES, *VECTOR_FILES)

_IN_FOLDERS: dict[Kind, Callable[[str], bool]] = {"picture": is_picture, "document": is_document}
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
_MANY = 16  # columns of measurements, from which a table is of vectors even if it holds text too


@dataclass(frozen=True)
class Choices:
    """How to read a source. Whatever is left out is told from the source itself."""

    kind: Kind | None = None
    id_column: str | None = None
    text_columns: Sequence[str] = ()
    #: The user's own vectors for the source's pictures or texts.
    vectors: Path | None = None
    #: The project's labels. A column named as one holds answers, and is never learned from.
    labels: Sequence[str] = ()
    #: The columns of numbers that the project's other items have.
    features: Sequence[str] = ()


class Entry(NamedTuple):
    """An item to be. A file is not opened yet; a table's row comes with all that it holds."""

    path: str
    problem: str | None = None
    digest: bytes | None = None
    title: str = ""
    #: A text; for a row of numbers, its other cells as a JSON object.
    text: str = ""
    vector: Vector | None = None


@dataclass(frozen=True)
class Survey:
    path: Path
    kind: Kind
    form: Form
    entries: list[Entry]
    #: The `id_column` and the `text_columns` of a table.
    columns: dict[str, Any] = field(default_factory=dict)
    #: How long the user's own vectors are; 0 if there are none.
    dimensions: int = 0
    #: What their dimensions are called, if anything.
    features: Sequence[str] = ()
    #: Sentences on what was assumed or left out, for the user to see.
    notes: Sequence[str] = ()
    #: Whether it is a folder that holds items of the other kind too.
    mixed: bool = False
    #: The labels that a file of vectors names, each with any vector that it gives for it.
    labels: Mapping[str, list[float] | None] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [entry.path for entry in self.entries if not entry.problem]

    def sample_texts(self, n: int) -> Iterator[str]:
        readable = [entry for entry in self.entries if not entry.problem]
        for entry in random.Random(0).sample(readable, min(n, len(readable))):
            with suppress(UnreadableError):
                yield entry.text or read_document(self.path / entry.path).text


def survey(path: Path, choices: Choices) -> Survey:
    if str(path) != storable(str(path)):
        raise AlcoreError(f"The name of {str(path)!a} is not valid Unicode; rename it.")
    if path.is_file():
        found = _file(path, choices)
    elif path.suffix.lower() in TABLE_FILES and not path.is_dir():
        raise AlcoreError(f"There is no file {path}; check its path.")
    else:
        found = _folder(path, choices)
    if choices.kind not in (None, found.kind):
        raise AlcoreError(
            f"{path.name} holds {found.kind}s, not {choices.kind}s; a project has one kind of "
            "item, so make a new project for these."
        )
    if choices.vectors:
        found = _with_vectors(found, choices.vectors, choices)
    if not found.names:
        raise AlcoreError(
            f"No item in {path.name} can be used, as {found.entries[0].path}: "
            f"{found.entries[0].problem}; choose another source."
        )
    return found


def _folder(folder: Path, choices: Choices) -> Survey:
    listing = find_files(folder, lambda name: is_picture(name) or is_document(name))
    if listing.linked:
        links.trust(folder)
    found: dict[Kind, list[str]] = {"picture": [], "document": []}
    for name in listing.names:
        found["picture" if is_picture(name) else "document"].append(name)
    # A caption or a detector's boxes, in a file named as its picture is, is no document.
    stems = {_stem(name) for name in found["picture"]}
    documents = sum(_stem(name) not in stems for name in found["document"])
    kind = choices.kind or ("document" if documents > len(found["picture"]) else "picture")
    if not found.get(kind):
        what = f"{kind}s" if choices.kind else "pictures or documents"
        way = "name a table or a file of vectors" if kind == "row" else "choose another folder"
        raise AlcoreError(f"There are no {what} in {folder} or under it; {way}.")
    records.check_count(folder, len(found[kind]))
    entries = [Entry(name) for name in found.pop(kind)]
    ((other, left),) = found.items()
    entries += [Entry(*it) for it in listing.unreadable.items() if not _IN_FOLDERS[other](it[0])]
    note = f"Left out {count(len(left), other)}, as the project is of {kind}s: {some(left)}."
    return Survey(folder, kind, "folder", entries, notes=[note] if left else [], mixed=bool(left))


def _stem(name: str) -> str:
    return name.rpartition("/")[2].rpartition(".")[0]


def _file(file: Path, choices: Choices) -> Survey:
    if file.suffix.lower() not in TABLE_FILES:
        raise AlcoreError(
            f"{file.name} is not a table or a file of vectors; name a folder, or a file that ends "
            "in .csv, .tsv, .xlsx, .jsonl, .npy, .npz or .arff."
        )
    if file.suffix.lower() in VECTOR_FILES:
        return _rows(file, replace(_vector_file(file, choices), ids=None), {})
    table = Records.read(file)
    if choices.kind == "picture":
        return Survey(file, _kind_of(table, choices), "table", [])
    if choices.text_columns or (choices.kind or _kind_of(table, choices)) == "document":
        found = _texts(table, choices)
    else:
        numbers, id_column = _numbers(table, choices)
        found = _rows(file, numbers, {"id_column": id_column}, table.lines)
    return replace(found, notes=[*table.notes, *found.notes])


def _taken(table: Records, choices: Choices) -> set[str]:
    labels = set(map(fold, choices.labels))
    given = _id_given(table, choices)
    return {name for name in table.header if fold(name) in labels or name == given}


def _id_given(table: Records, choices: Choices) -> str | None:
    given = choices.id_column
    return given if given in (None, ROW_NUMBER) else table.header[table.place(str(given))]


def _number_columns(table: Records, taken: set[str]) -> list[str]:
    return [n for place, n in enumerate(table.header) if n not in taken and table.is_numbers(place)]


def _kind_of(table: Records, choices: Choices) -> Kind:
    taken = _taken(table, choices)
    numbers = set(_number_columns(table, taken))
    if not texts.prose_columns(table, taken):
        return "row" if numbers - {table.header[0]} else "document"
    columns = (set(table.sample(p)) for p, name in enumerate(table.header) if name in numbers)
    measured = sum(not all(map(str.isdigit, cells)) for cells in columns)
    return "row" if measured >= _MANY else "document"


def _texts(table: Records, choices: Choices) -> Survey:
    columns = [table.header[table.place(name)] for name in choices.text_columns]
    columns = columns or texts.text_columns(table, _taken(table, choices))
    id_column = _id_given(table, choices) or table.id_column(of_numbers=False, taken=columns)
    entries = list(map(_text_entry, table.ids(id_column), texts.read(table, columns)))
    how = {"id_column": id_column, "text_columns": columns}
    note = f"The text is read from {some(columns, 9)}, and {_named_by(id_column)}."
    return Survey(table.file, "document", "table", _named(entries, table.lines), how, notes=[note])


def _text_entry(name: str, cells: list[str]) -> Entry:
    title, *rest = cells
    if sum(map(len, cells)) > MAX_CHARACTERS:
        return Entry(name, f"its text is over the limit of {MAX_CHARACTERS:,} characters")
    title = tidy(title)
    if not (text := "\n\n".join(filter(None, [title, *map(tidy, rest)]))):
        return Entry(name, "it has no text")
    return Entry(name, None, hashlib.sha256(text.encode()).digest(), title, text)


def _named_by(id_column: str) -> str:
    numbered = id_column == ROW_NUMBER
    return f"the items are named by {'row number, from 0' if numbered else id_column}"


def _named(entries: list[Entry], lines: Sequence[int]) -> list[Entry]:
    """Each id once, and a row without one listed by its number."""
    named = (
        entry if entry.path else Entry(f"(row {line})", "it has no id")
        for entry, line in zip(entries, lines, strict=True)
    )
    return list({entry.path: entry for entry in named}.values())


def _numbers(table: Records, choices: Choices) -> tuple[Features, str]:
    taken = _taken(table, choices)
    id_column = _id_given(table, choices) or table.id_column(of_numbers=True, taken=taken)
    columns = choices.features or _number_columns(table, {*taken, id_column})
    if not columns:
        raise AlcoreError(f"{table.file.name} has no column of numbers; choose another table.")
    found = features.from_records(table, id_column, columns)
    words = {name: cells for name, cells in found.words.items() if name not in taken}
    return replace(found, words=words), id_column


def _vector_file(file: Path, choices: Choices) -> Features:
    if file.suffix.lower() in features.ARRAYS:
        return features.read_array(file)
    if file.suffix.lower() == ".arff":
        return features.read_arff(file, choices.labels)
    found, _ = _numbers(Records.read(file), choices)
    return found


def _rows(file: Path, found: Features, how: dict[str, str], lines: Sequence[int] = ()) -> Survey:
    records.check_count(file, len(found.values))
    ids = found.ids or [str(row) for row in range(len(found.values))]
    entries = []
    for row, (name, problem) in enumerate(zip(ids, _problems(found), strict=True)):
        words = (
            json.dumps({c: cells[row] for c, cells in found.words.items()}) if found.words else ""
        )
        # With its id: two items may well have the same numbers, and still differ in their labels.
        digest = hashlib.sha256(f"{name}\0".encode() + found.values[row].tobytes()).digest()
        entries.append(
            Entry(name, problem)
            if problem
            else Entry(name, None, digest, "", words, found.values[row])
        )
    if fold(ids[-1]).rstrip(":") in _SUMMARIES:
        entries[-1] = Entry(ids[-1], "it sums up the other rows")
    dimensions = found.values.shape[1]
    named = _named_by(how.get("id_column", ROW_NUMBER))
    notes = [f"Each item has {count(dimensions, 'number')}, and {named}."]
    if found.words:
        notes.append(f"Shown, but not learned from: {some(list(found.words), 9)}.")
    if blanks := int(np.isnan(found.values).sum()):
        notes.append(f"{count(blanks, 'blank cell')} will count as the average of its column.")
    entries = _named(entries, lines or range(len(entries)))
    return Survey(
        file, "row", "table", entries, how, dimensions, found.columns, notes, labels=found.labels
    )


def _problems(found: Features) -> list[str | None]:
    problems = np.full(len(found.values), None)
    problems[np.isnan(found.values).all(axis=1)] = "it has no numbers"
    problems[np.isinf(found.values).any(axis=1)] = "its vector holds NaN or infinity"
    return list(problems)


def _with_vectors(found: Survey, file: Path, choices: Choices) -> Survey:
    """Give each entry its row of a file of vectors: by name if the rows have any, else in order."""
    if found.kind == "row":
        raise AlcoreError(f"{found.path.name} holds vectors already; leave out the other ones.")
    # An id column is that of the texts' table where there is one, and otherwise of the vectors'.
    given = _vector_file(file, replace(choices, id_column=None) if found.columns else choices)
    paths = [entry.path for entry in found.entries if found.form == "table" or not entry.problem]
    notes = list(found.notes)
    if given.ids == []:
        raise AlcoreError(
            f"The names in {file.name} are Python objects, which are not safe to load; save them "
            "with numpy.array(names, str)."
        )
    rows: dict[str, int] = {}
    if given.ids:
        names, strangers = Names(paths, found.path.name), []
        for row, typed in enumerate(given.ids):
            if (path := names.find(typed)) is None:
                strangers.append(typed)
            elif given.values[rows.setdefault(path, row)].tobytes() != given.values[row].tobytes():
                raise AlcoreError(f"{file.name} has two vectors for {path}; keep one.")
        if rows and strangers:
            notes.append(f"Vectors that name no {found.kind}: {some(strangers)}.")
    if not rows:
        if given.ids not in (None, [str(row) for row in range(len(given.values))]):
            raise AlcoreError(
                f"No row of {file.name} names one of the {found.kind}s; its ids should be names "
                f"such as {paths[0]}."
            )
        if len(given.values) != len(paths):
            raise AlcoreError(
                f"{file.name} has {count(len(given.values), 'vector')} for "
                f"{count(len(paths), found.kind)}; give one for each, or name the item of each."
            )
        rows = {path: row for row, path in enumerate(paths)}
        notes.append(f"The vectors name no items, so they are taken in the order {some(paths)}.")
    problems = _problems(given)

    def joined(entry: Entry) -> Entry:
        row = rows.get(entry.path)
        if row is None or entry.problem or problems[row]:
            reason = f"{file.name} has no vector for it" if row is None else problems[row]
            return Entry(entry.path, entry.problem or reason)
        return entry._replace(vector=given.values[row])

    entries, dimensions = list(map(joined, found.entries)), given.values.shape[1]
    return replace(
        found,
        entries=entries,
        dimensions=dimensions,
        features=given.columns,
        notes=notes,
        labels=given.labels,
    )
