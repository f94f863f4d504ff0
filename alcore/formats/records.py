"""A table that has an item on each row: its header, its ids, and what its columns hold."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

from alcore.errors import AlcoreError
from alcore.formats import disk, jsons, sheets, workbooks
from alcore.formats.labels import fold
from alcore.words import some, storable

SUFFIXES = (*sheets.SUFFIXES, *jsons.SUFFIXES)
#: In place of an id column: the items are named by their row's number, from 0.
ROW_NUMBER = "#"
MAX_ITEMS = 2_000_000
MAX_COLUMNS = 101_000  # the most numbers that an item may have, and room for other columns
MAX_ID_LENGTH = 1000
MAX_JSON_FIELDS = 20_000
MISSING = {"", "?", "-", "na", "n/a", "nan", "null", "none"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # a spreadsheet's

_APART = "\0"
_TOP = 50  # the header is among this many rows that are not empty
_SAMPLE = 300  # rows that tell what a column holds
_IDS = ["item", "id", "identifier", "uid", "uuid", "key", "doi", "pmid", "file", "filename"]
_IDS += ["file name", "file_name", "path", "image", "picture"]
_ID_ENDING = re.compile(r"[\s_.-]id$|(?-i:[a-z](Id|ID))$", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.IGNORECASE)
_NEGATIVE = re.compile(r"\([\d.,]+\)|[\d.,]+-")  # as accounts write it
_DRESSING = str.maketrans({"−": "-", **dict.fromkeys(" '’%$€£¥")})


class UnclearColumnsError(AlcoreError):
    """The user must say which columns to read."""

    def __init__(self, cause: str, way_out: str) -> None:
        super().__init__(f"{cause}; {way_out}")
        #: The sentence less its way out, which names the commands' options.
        self.cause = cause


class MissingColumnError(UnclearColumnsError):
    """A column was named that the table does not have."""


@dataclass(frozen=True)
class Records:
    file: Path
    #: Distinct and never empty.
    header: list[str]
    #: Each row's number in the file.
    lines: list[int]
    # A string for each row: one for each cell would take six times the memory, for numbers.
    _packed: list[str]
    #: Sentences on what was not read.
    notes: Sequence[str] = ()

    @classmethod
    def read(cls, file: Path) -> Self:
        is_json = file.suffix.lower() in jsons.SUFFIXES
        found, notes = (_json_rows(file), []) if is_json else _sheet_rows(file)
        numbered = ((line, text) for line, row in found if (text := _pack(row)))
        rows = list(islice(numbered, MAX_ITEMS + _TOP + 1))  # enough to be found over the limit
        if not rows:
            raise AlcoreError(f"{file.name} is empty; choose a table with an item on each row.")
        if any(text.count(_APART) >= MAX_COLUMNS for _, text in rows[:_TOP]):
            raise AlcoreError(
                f"{file.name} is over the limit of {MAX_COLUMNS:,} columns; use fewer."
            )
        top = [_unpack(text) for _, text in rows[:_TOP]]
        start = 0 if is_json else _header_place(top)
        header, body = top[start], [row for row in rows[start:] if row[1] != rows[start][1]]
        if not is_json and _is_data(header):
            header, body = [""] * len(header), rows[start:]
        if not body:
            raise AlcoreError(f"{file.name} has no rows under its header; choose another table.")
        check_count(file, len(body))
        for line, text in body:
            if text.count(_APART) >= len(header):
                raise AlcoreError(
                    f"Row {line} of {file.name} has more cells than the header; name every column, "
                    "and put a text that holds the separator in quotes."
                )
        # A spreadsheet's table need not begin in its first column.
        left = min(len(text) - len(text.lstrip(_APART)) for _, text in (rows[start], *body))
        packed = [text[left:] for _, text in body]
        return cls(file, _distinct(header[left:]), [line for line, _ in body], packed, notes)

    def __len__(self) -> int:
        return len(self._packed)

    def row(self, number: int) -> list[str]:
        """A cell for each column, with no space around it."""
        cells = _unpack(self._packed[number])
        return cells + [""] * (len(self.header) - len(cells))

    def raw_rows(self) -> Iterator[list[str]]:
        """Quicker than `row`: the cells are untidied, and empty ones at the end are left off."""
        return (text.split(_APART) for text in self._packed)

    def place(self, name: str) -> int:
        """The column of this name, whatever its case."""
        if name in self._places:
            return self._places[name]
        for place, column in enumerate(self.header):
            if fold(column) == fold(name):
                return place
        raise MissingColumnError(
            f'{self.file.name} has no column "{name}"', f"choose from {some(self.header, 8)}."
        )

    def cells(self, place: int) -> list[str]:
        rows = (text.split(_APART, place + 1) for text in self._packed)
        return [sheets.tidy(row[place]) if place < len(row) else "" for row in rows]

    def sample(self, place: int) -> list[str]:
        """Some of a column's cells that hold something, from all over the table."""
        return [row[place] for row in self._spread if row[place].casefold() not in MISSING]

    def is_numbers(self, place: int) -> bool:
        """Whether most of the column is numbers. Any other cell in it is then a fault."""
        return self._numeric[place]

    def id_column(self, *, of_numbers: bool, taken: Collection[str] = ()) -> str:
        """The column that names the items, other than those `taken`, or `ROW_NUMBER`."""
        free = [name for name in self.header if name not in taken]
        named = [name for known in _IDS for name in free if fold(name) == known]
        if named:
            return named[0]
        for name in free:
            if _ID_ENDING.search(name) and self._tells_apart(self.place(name)):
                return name
        first = self.header[0]
        if first not in free or not self._tells_apart(0):
            return ROW_NUMBER
        if not (of_numbers and self.is_numbers(0)) or all(map(str.isdigit, self.sample(0))):
            return first
        if len({re.sub(r"[\d.]+", "", name) for name in self.header[:2]}) == 1:  # as in f0, f1
            return ROW_NUMBER
        raise UnclearColumnsError(
            f'"{first}" in {self.file.name} could be an id or a feature',
            f'give --id-column with the name of a column, or "{ROW_NUMBER}" to number the rows.',
        )

    def ids(self, column: str) -> list[str]:
        """Each row's id as it was typed. A row that repeats another whole repeats its id."""
        if column == ROW_NUMBER and column not in self.header:
            return [str(number) for number in range(len(self))]
        ids = self.cells(self.place(column))
        first: dict[str, int] = {}
        for place, name in enumerate(ids):
            if len(name) > MAX_ID_LENGTH:
                raise UnclearColumnsError(
                    f'Row {self.lines[place]} of {self.file.name} has a "{column}" over the limit '
                    f"of {MAX_ID_LENGTH:,} characters for an id",
                    "give another --id-column.",
                )
            if name and self._packed[other := first.setdefault(name, place)] != self._packed[place]:
                raise UnclearColumnsError(
                    f"Rows {self.lines[other]} and {self.lines[place]} of {self.file.name} share "
                    f'the {column} "{name[:60]}"',
                    f'give each its own, or another --id-column ("{ROW_NUMBER}" numbers the rows).',
                )
        return ids

    @cached_property
    def _spread(self) -> list[list[str]]:
        return list(map(self.row, range(0, len(self), max(1, len(self) // _SAMPLE))))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.header)}

    @cached_property
    def _numeric(self) -> list[bool]:
        samples = map(self.sample, range(len(self.header)))
        return [sum(map(is_number, sample)) > 0.6 * len(sample) for sample in samples]

    def _tells_apart(self, place: int) -> bool:
        cells = set(self.cells(place))
        return len(cells) == len(set(self._packed)) and max(map(len, cells)) <= 200


def check_count(source: Path, items: int) -> None:
    if items > MAX_ITEMS:
        raise AlcoreError(f"{source.name} is over the limit of {MAX_ITEMS:,} items; use a part.")


def plain_number(cell: str) -> str:
    """A number less its spacing and its unit sign, with any kind of minus put in front as "-"."""
    cell = unicodedata.normalize("NFKC", cell).translate(_DRESSING)
    return f"-{cell.strip('()-')}" if _NEGATIVE.fullmatch(cell) else cell


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(plain_number(cell)) is not None


def _pack(row: Sequence[str]) -> str:
    text = _APART.join(row)
    if text.count(_APART) >= len(row):
        text = _APART.join(cell.replace(_APART, "") for cell in row)
    return text.rstrip(f"{_APART} \t\r\n\xa0")


def _unpack(text: str) -> list[str]:
    return list(map(sheets.tidy, text.split(_APART)))


def _header_place(top: list[list[str]]) -> int:
    """A title above the header is narrower than the table, and names no id."""
    usual = Counter(map(len, top)).most_common(1)[0][0]
    usual = max(usual, min(2, len(top[-1])))
    wide = [place for place, row in enumerate(top) if len(row) >= usual]
    named = (place for place in wide[:5] if fold(next(filter(None, top[place]), "")) in _IDS[:2])
    return next(named, wide[0])


def _is_data(row: list[str]) -> bool:
    """Whether a table of numbers has no header. Numbers that rise, as wavelengths do, are one."""
    first, *rest = row
    if not rest or not first or fold(first) in _IDS or not all(map(is_number, rest)):
        return False
    try:
        return len(rest) < 4 or not all(float(a) < float(b) for a, b in pairwise(rest))
    except ValueError:
        return True


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {place}"
        while name in names:
            name += f" ({place})"
        names[name] = None
    return list(names)


def _sheet_rows(file: Path) -> tuple[Iterable[tuple[int, Sequence[str]]], list[str]]:
    """A workbook often begins with a cover sheet, so its table is taken to be the largest."""
    if file.suffix.lower() not in sheets.WORKBOOKS:
        return enumerate(sheets.raw_rows(file), start=1), []
    every = workbooks.sheets(file, largest_first=True)
    name = next(iter(every), "")
    return enumerate(every.get(name, ()), start=1), workbooks.on_unread(name, every)


def _json_rows(file: Path) -> Iterable[tuple[int, Sequence[str]]]:
    """A header, then a row for each object, whether they are one a line or in one list."""
    text = disk.read_text(file)
    check_count(file, text.count("\n{"))
    # Numbers stay as they were typed, so that an id such as 1904.11090 keeps its last zero.
    objects = list(islice(jsons.parse(file, text, str), MAX_ITEMS + 1))
    check_count(file, len(objects))
    if len(objects) == 1 and file.suffix.lower() == ".json":
        objects = _wrapped(objects[0]) or objects
    try:
        records = list(enumerate(map(_flat, objects), start=1))
    except RecursionError as error:
        raise AlcoreError(f"{file.name} is nested too deeply; give flat objects.") from error
    del objects
    header = list(dict.fromkeys(key for _, record in records for key in record))
    if len(header) > MAX_JSON_FIELDS or len(header) * len(records) > 20 * len(text) + 10**6:
        raise AlcoreError(f"The lines of {file.name} have too many different fields; use fewer.")
    rows = [(line, [record.get(key, "") for key in header]) for line, record in records]
    return [(0, header), *rows]


def _wrapped(whole: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a file such as ``{"count": 2, "results": [{...}, {...}]}``."""
    lists = [v for v in whole.values() if isinstance(v, list) and set(map(type, v)) == {dict}]
    return lists[0] if len(lists) == 1 else []


def _flat(fields: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """Nested fields as `meta.title`, and a list of numbers as a column for each."""
    flat: dict[str, str] = {}
    for key, value in fields.items():
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            is_vector = value and is_number(value[0]) and is_number(value[-1])
            value = (
                {str(n): part for n, part in enumerate(value)} if is_vector else "\n".join(value)
            )
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        elif value is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            flat[storable(prefix + key)] = storable(text).strip()
    return flat
