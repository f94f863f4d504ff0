"""Rows of text, read from and written to the files that spreadsheets use."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from alcore.errors import AlcoreError
from alcore.formats import disk, workbooks
from alcore.formats.columns import Column, render
from alcore.formats.disk import ANY_USUAL, read_text

MAX_CELLS = 100_000_000
WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)

# A spreadsheet runs a cell that starts so. An apostrophe in front makes it text; counting the
# apostrophes that are already there lets `unescape` give back exactly what `escape` was given.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# With every usual separator, since Excel splits a CSV file at the one of the computer's language.
_NEEDS_QUOTES = re.compile(r'^ |[",;|\t\r\n]')
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = re.compile(r'(?<![^,;|\t\r\n ])"(?:[^"]++|"")*+(?:"(?![^,;|\t\r\n ])|\Z)')
_END = "\x00the end\x00"


def escape(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def tidy(cell: str) -> str:
    """With no space around it, and a line feed at the end of each of its lines."""
    return unescape(cell.strip()).replace("\r\n", "\n")


def read_rows(file: Path) -> list[list[str]]:
    """Every row of a CSV, TSV or xlsx file, empty ones too, so that row numbers are the file's.

    Rows may differ in length.
    """
    return [list(map(tidy, row)) for row in raw_rows(file)]


def raw_rows(file: Path, encodings: list[str] = ANY_USUAL) -> Iterator[Sequence[str]]:
    """The rows one at a time, with their cells as the file has them."""
    if file.suffix.lower() in WORKBOOKS:
        return workbooks.rows(file)
    if file.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        raise AlcoreError(f"A {file.suffix} file can't be read; save {file.name} as xlsx or CSV.")
    return _delimited_rows(file, read_text(file, encodings))


def check_cells(file: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise AlcoreError(
            f"{file.name} is over the limit of {MAX_CELLS:,} cells, {MAX_CELLS // 10:,} rows or "
            f"{MAX_CELLS // 1000:,} columns, empty ones included; split it."
        )


def check_target(file: Path) -> None:
    """Refuse a name that a sheet should not be written over."""
    disk.check_target(file, (".csv", ".xlsx", ".tsv", ".txt"))


def write(file: Path, header: Sequence[str], columns: Sequence[Column]) -> None:
    """Write a CSV, TSV or xlsx file whole, or leave what was there."""
    write_blocks(file, header, len(columns[0].codes), iter([columns]))


def write_blocks(
    file: Path, header: Sequence[str], rows: int, blocks: Iterator[Sequence[Column]]
) -> None:
    """The same, from a block of the ``rows`` at a time.

    Any text that is not ASCII must show in the header or among the first block's values.
    """
    if file.suffix.lower() in WORKBOOKS:
        guarded = (
            [c if c.numbers else Column(list(map(_guard, c.values)), c.codes) for c in columns]
            for columns in blocks
        )
        workbooks.write(file, list(map(_guard, header)), rows, guarded)
        return
    first = next(blocks)
    delimiter = "\t" if file.suffix.lower() == ".tsv" else ","
    # Excel needs a byte-order mark to show accents, and some programs stumble on one.
    texts = chain(header, *(column.values for column in first if not column.numbers))
    encoding = "ascii" if all(map(str.isascii, texts)) else "utf-8-sig"
    with disk.replacing(file) as draft, draft.open("w", newline="", encoding=encoding) as stream:
        stream.write(delimiter.join(map(_cell, header)) + "\r\n")
        for lines in render(chain([first], blocks), _cell, delimiter):
            stream.write("\r\n".join(lines) + "\r\n")


def _guard(cell: str) -> str:
    """A workbook's text is never run, so only what `unescape` would shorten needs an apostrophe."""
    return escape(cell) if cell.startswith("'") else cell


def _cell(value: str, number: bool = False) -> str:
    if number:
        return value
    text = escape(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _delimited_rows(file: Path, text: str) -> Iterator[list[str]]:
    csv.field_size_limit(disk.MAX_BYTES)
    if stated := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):  # Excel's own hint
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = _delimiter(text[:1_000_000])
    check_cells(file, text.count(delimiter))
    quote = '"' if delimiter != "\t" or _well_quoted(text) else None
    lines = chain(_lines(text), [_END])
    rows = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    for number, row in enumerate(rows, start=1):
        if not row or not row[-1].endswith(_END):
            yield row
        elif row != [_END]:
            raise AlcoreError(
                f"Row {number} of {file.name} opens a quotation mark that never closes; mend it."
            )


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, _LINE.finditer(text))


def _well_quoted(text: str) -> bool:
    """Spreadsheets quote the cells of a TSV file; in other programs' a quotation mark is text."""
    try:
        return (
            '"' not in text or sum(map(len, csv.reader(_lines(text), "excel-tab", strict=True))) > 0
        )
    except csv.Error:
        return False


def _delimiter(sample: str) -> str:
    """The one that cuts the most rows, and most evenly.

    `csv.Sniffer` is misled by a title above the header, and a plain count by commas in long texts.
    """

    lines = [line for line in islice(_lines(_QUOTED.sub("x", sample)), 200) if line.strip("\r\n")]

    def score(delimiter: str) -> int:
        widths = [line.count(delimiter) + 1 for line in lines]
        cut = Counter(width for width in widths if width > 1)
        if not cut or 4 * cut.total() < len(widths):
            return int(delimiter == ",")
        return cut.total() + max(cut.values())

    return max("\t;,|", key=score)
