"""JSON and JSON Lines files, and what other tools' formats are written from."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote

import numpy as np
from numpy.typing import NDArray

from alcore.errors import AlcoreError
from alcore.formats import disk
from alcore.formats.replies import UNKNOWN

SUFFIXES = (".json", ".jsonl", ".ndjson")
Record = dict[str, Any]
_BLOCK = 2**20  # pairs that are looked through at a time

dump = json.JSONEncoder().encode


@dataclass(frozen=True)
class Labelled:
    """Items with their answers, and no guess."""

    items: Sequence[str]
    #: Where another tool finds each one's file, under one folder for all of them.
    paths: Sequence[str]
    labels: Sequence[str]
    #: (items, labels) of replies.
    replies: NDArray[np.int8]
    #: By an item's place, where the items are pictures: its file.
    picture: Callable[[int], Path] | None
    #: By an item's place, where they are not: what there is to read.
    text: Callable[[int], str]
    #: ``folder``, ``taken`` and ``event``, for each item, where the project has them.
    facts: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def answers(self) -> Iterator[dict[int, int]]:
        """For each item, its replies by their labels' places."""
        step = 1 + _BLOCK // len(self.labels)
        for start in range(0, len(self.items), step):
            block = self.replies[start : start + step]
            rows, places = np.nonzero(block != UNKNOWN)
            given = zip(places.tolist(), block[rows, places].tolist(), strict=True)
            for n in np.bincount(rows, minlength=len(block)).tolist():
                yield dict(islice(given, n))


def read(file: Path) -> Iterator[Record]:
    return parse(file, disk.read_text(file))


def parse(file: Path, text: str, number: Callable[[str], Any] | None = None) -> Iterator[Record]:
    """The objects of a JSON list, or of JSON Lines, or the one object that the file is.

    They are decoded one at a time, since as Python's objects they take ten times the file's size.
    `number` is given the text of each number, in place of `int` and `float`.
    """
    decode = json.JSONDecoder(strict=False, parse_int=number, parse_float=number).raw_decode
    gap = re.compile(r"[\s,]*")
    at = len(text) - len(text.lstrip())
    listed = text.startswith("[", at)
    at += listed
    try:
        while (at := gap.match(text, at).end()) < len(text) or listed:  # type: ignore[union-attr]
            if listed and text.startswith("]", at):
                at, listed = at + 1, False
                continue
            record, end = decode(text, at)
            if not isinstance(record, dict):
                raise json.JSONDecodeError("Expecting an object", text, at)
            yield record
            at = end
    except (ValueError, RecursionError) as error:
        # A line that is cut short is found wanting only on the next one.
        first = text.count("\n", 0, at) + 1
        line = getattr(error, "lineno", first)
        where = f" at line {first if line == first + 1 else line}"
        raise AlcoreError(
            f"{file.name} is not sound JSON{where}; check that it is whole, with no comment or "
            "stray comma."
        ) from error


def each(file: Path, records: Iterable[Record], tool: str, take: Callable[[Record], None]) -> None:
    """Call `take` for each record. It may assume their shape."""
    for number, record in enumerate(records, start=1):
        try:
            take(record)
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise AlcoreError(
                f"Record {number} of {file.name} is not as {tool} writes them; check the format."
            ) from error


def item_name(*records: Record) -> str:
    """What names the item in the first of these that has anything of the kind. Last, its text."""
    keys = ("item", "file_name", "filename", "file", "path", "image", "img", "pdf", "url", "id")
    for key, record in ((key, record) for key in (*keys, "text") for record in records):
        value = record.get(key)
        if isinstance(value, str | int) and value != "":
            if key in ("item", "id", "text"):
                return str(value)
            if not str(value).startswith("data:"):
                return _path(str(value))
    return ""


def _path(address: str) -> str:
    """The path in an address. Label Studio puts eight digits before the name of an upload."""
    if address.startswith("/data/local-files/?"):
        return parse_qs(address.partition("?")[2]).get("d", [address])[0]
    if upload := re.fullmatch(r"(?:/data)?/upload/(?:\d+/)?(?:[0-9a-f]{8}-)?(.+)", address):
        return unquote(upload[1])
    return unquote(address.partition("?")[0]) if re.match(r"(https?|file)://", address) else address


def write_lines(file: Path, lines: Iterable[str]) -> None:
    with file.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(lines)


def listed(records: Iterable[str]) -> Iterator[str]:
    """The pieces of a JSON list with a record on each line."""
    yield "["
    for number, record in enumerate(records):
        yield f"{',' if number else ''}\n{record}"
    yield "\n]"
