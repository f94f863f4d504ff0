"""A column of a table, kept so that each distinct value is worked on once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, count
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Cells at a time: many, since each column is a call, and then few enough to stay in the cache.
_GATHERED, _JOINED = 2**24, 2**17


def numbering() -> defaultdict[Any, int]:
    """Looking a value up gives its number: the next one, if it is new."""
    return defaultdict(count().__next__)


@dataclass(frozen=True)
class Column:
    """Row ``n`` holds ``values[codes[n]]``."""

    values: Sequence[str]
    codes: NDArray[np.integer[Any]]
    #: Whether a workbook should hold the values as numbers.
    numbers: bool = False

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        known = numbering()
        codes = np.fromiter(map(known.__getitem__, cells), np.int32)
        return cls(list(known), codes)

    def map(self, function: Callable[[str], Any], dtype: DTypeLike = object) -> NDArray[Any]:
        """(rows,) of the function's result for each cell."""
        return np.fromiter(map(function, self.values), dtype, len(self.values)).take(self.codes)

    def take(self, rows: NDArray[Any]) -> "Column":
        return Column(self.values, self.codes[rows], self.numbers)

    def cells(self) -> list[str]:
        return list(self.map(str))


def render(
    blocks: Iterable[Sequence[Column]], cell: Callable[[str, bool], str], separator: str
) -> Iterator[Iterator[str]]:
    """The rows as texts, some thousands at a time. `cell` is given a value and `numbers`."""
    # Columns may share their values, with each other and with those of the block before.
    shared: dict[int, tuple[Column, list[str]]] = {}
    for columns in blocks:
        shared = {
            key: shared.get(key) or (column, [cell(v, column.numbers) for v in column.values])
            for key, column in {id(column.values): column for column in columns}.items()
        }
        lists = [texts for _, texts in shared.values()]
        ends = dict(zip(shared, accumulate(map(len, lists)), strict=True))
        texts = np.fromiter(chain.from_iterable(lists), object)
        end, size = np.array([(ends[id(c.values)], len(c.values)) for c in columns], np.int32).T
        for part in _parts(len(columns[0].codes), _GATHERED // len(columns)):
            codes = np.array([column.codes[part] for column in columns], np.int32).T
            for rows in _parts(len(codes), _JOINED // len(columns)):
                places = end + codes[rows] - size * (codes[rows] >= 0)
                yield map(separator.join, texts[places].tolist())


def _parts(rows: int, step: int) -> Iterator[slice]:
    return (slice(start, start + step + 1) for start in range(0, rows, step + 1))
