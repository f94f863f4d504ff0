"""A table of texts: which of its columns hold them, and each row's title and text."""

import re
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean

from alcore.formats.records import Records, UnclearColumnsError
from alcore.words import some

_TITLES = {"title", "headline", "subject", "heading"}
_BODIES = {"text", "abstract", "body", "content", "contents", "document", "article", "message"}
_BODIES |= {"comment", "comments", "review", "sentence", "description", "summary", "response"}
_PROSE = 20  # characters in an average cell, from which a column may be prose
_DOMINANT = 3  # a column that is this many times as long as any other is the text
_SPACED = re.compile(
    r"\s|[^\x00-\u0dff]"
)  # the scripts from Thai on may put no space in a sentence


def prose_columns(records: Records, taken: Collection[str] = ()) -> dict[str, float]:
    """The columns that look like text to read, other than those `taken`, with their mean length."""
    found = {}
    for place, name in enumerate(records.header):
        sample = records.sample(place)
        if name in taken or not sample or records.is_numbers(place):
            continue
        length = fmean(len(cell.encode()) for cell in sample)
        spaced = fmean(bool(_SPACED.search(cell)) for cell in sample) > 0.5
        if _word(name) in _TITLES | _BODIES or (spaced and length >= _PROSE):
            found[name] = length
    return found


def text_columns(records: Records, taken: Collection[str] = ()) -> list[str]:
    """The title's column, if there is one, and the text's."""
    lengths = prose_columns(records, taken)
    titles = [name for name in lengths if _word(name) in _TITLES]
    bodies = [name for name in lengths if _word(name) in _BODIES]
    others = sorted((n for n in lengths if n not in titles + bodies), key=lambda n: -lengths[n])
    longest = max((lengths[name] for name in bodies), default=0.0)
    if others and lengths[others[0]] > longest:
        rival = max([longest, *(lengths[name] for name in others[1:])])
        if lengths[others[0]] < _DOMINANT * rival:
            raise _unclear(records, list(lengths))
        bodies.append(others[0])
    if titles or bodies:
        return titles + bodies
    words = [
        name
        for place, name in enumerate(records.header)
        if name not in taken and records.sample(place) and not records.is_numbers(place)
    ]
    if len(words) == 2 and words[0] == records.header[0]:  # the first holds the ids
        del words[0]
    if len(words) != 1:
        raise _unclear(records, words or records.header)
    return words


def read(records: Records, columns: Sequence[str]) -> Iterator[list[str]]:
    """Each row's title, then its other texts. Only a short first column of several is a title."""
    places = [records.place(name) for name in columns]
    titled = len(places) > 1 and fmean(map(len, records.sample(places[0]) or [""])) < 200
    rows = map(records.row, range(len(records)))
    return ([""] * (not titled) + [row[place] for place in places] for row in rows)


def _word(name: str) -> str:
    """The last word of a column's name, as in `review_text` or `Article Title`."""
    return re.split(r"[\W_]+", name.casefold().strip(" :*"))[-1]


def _unclear(records: Records, columns: list[str]) -> UnclearColumnsError:
    return UnclearColumnsError(
        f"It is unclear which columns of {records.file.name} hold the text",
        f"give --text-column for each, from {some(columns, 6)}.",
    )
