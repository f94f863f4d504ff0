"""The encoded items as a learner sees them: a row for each distinct content, or each burst."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alcore.errors import AlcoreError
from alcore.formats.replies import UNKNOWN
from alcore.project import guides, vectors
from alcore.project.space import space
from alcore.project.store import Item, Kind, Store
from alcore.project.vectors import Rows, Stored


@dataclass(frozen=True)
class Pool:
    items: list[Item]
    #: Each item's row, by its id, in the order of `items`.
    rows: dict[int, int]
    #: Each label's column, by its id.
    columns: dict[int, int]
    #: For each row of items, the one that is shown when it is asked about. Examples' rows follow.
    shown: list[Item]
    #: (rows, dimensions)
    features: NDArray[np.float32]
    #: How many items have no vector yet, the unreadable ones aside.
    waiting: int
    #: (labels, dimensions): a guess at each label from its name, where the items are texts.
    label_vectors: NDArray[np.float32] | None
    #: The (row, label id) of each example from outside the collection.
    examples: list[tuple[int, int]]
    #: Rows that are never asked about: those examples, and files that are gone.
    closed: frozenset[int]
    #: Rows with no text, of which the model knows nothing.
    blank: frozenset[int]
    #: How many distinct pictures each burst has, by its row.
    frames: dict[int, int]
    #: The names of the labels when this was loaded, by id.
    labels: dict[int, str]
    kind: Kind
    #: The store's, from before anything was read.
    revision: str | None
    #: Makes rows like `features` from the stored vectors of other items.
    to_features: Callable[[Rows], NDArray[np.float32]]

    @classmethod
    def load(cls, store: Store) -> Self:
        revision = store.revision()
        readable = [item for item in store.items() if not item.problem]
        stored, labels = vectors.load(store), store.label_texts()
        items = [item for item in readable if item.digest in stored]
        rows, shown, frames = group(items)
        outside = [example for example in guides.examples(store) if example.digest in stored]
        places = {d: n for n, d in enumerate(dict.fromkeys(e.digest for e in outside), len(shown))}
        raw = merged([*(item.digest or b"" for item in shown), *places], frames, stored)
        del stored
        to_features, features, label_vectors = space(store, raw, labels)
        return cls(
            items,
            rows,
            {label: column for column, label in enumerate(labels)},
            shown,
            features,
            waiting=len(readable) - len(items),
            label_vectors=label_vectors,
            examples=[(places[example.digest], example.label) for example in outside],
            closed=frozenset([*places.values(), *(n for n, i in enumerate(shown) if i.absent)]),
            blank=frozenset(blanks(raw)),
            frames={row: len(digests) for row, digests in frames.items()},
            labels={label: name for label, (name, _) in labels.items()},
            kind=store.kind,
            revision=revision,
            to_features=to_features,
        )

    def require_items(self) -> None:
        if not self.items:
            raise AlcoreError(
                f"No {self.kind} has been read yet; encode the project first."
                if self.waiting
                else f"None of this project's {self.kind}s can be read; mend them, or use others."
            )

    def item_rows(self) -> NDArray[np.intp]:
        """(items,): indexing a table of rows with this gives a table of items."""
        return np.fromiter(self.rows.values(), np.intp)

    def truth(
        self, cells: Iterable[tuple[int, int, bool]], items: Iterable[int] | None = None
    ) -> NDArray[np.int8]:
        """(items, labels) of 1, 0 and `UNKNOWN`: for the items with these ids, or for all."""
        places = {item: place for place, item in enumerate(self.rows if items is None else items)}
        table = np.full((len(places), len(self.columns)), UNKNOWN, np.int8)
        for item, label, value in cells:
            if item in places and label in self.columns:
                table[places[item], self.columns[label]] = value
        return table


def group(items: Iterable[Item]) -> tuple[dict[int, int], list[Item], dict[int, list[bytes]]]:
    """Each item's row by its id, the item that is shown for each row, and each burst's digests."""
    rows, shown, frames = {}, list[Item](), dict[int, list[bytes]]()
    places: dict[bytes | int, int] = {}
    for item in items:
        assert item.digest
        if (row := places.get(item.digest)) is None:
            row = places[item.digest] = places.setdefault(item.event or item.digest, len(shown))
            if row == len(shown):
                shown.append(item)
            else:
                frames.setdefault(row, [shown[row].digest or b""]).append(item.digest)
        rows[item.id] = row
        if shown[row].absent and not item.absent:
            shown[row] = item
    return rows, shown, frames


def merged(digests: list[bytes], frames: dict[int, list[bytes]], stored: Stored) -> Rows:
    """A vector for each row. A burst's is the mean of its frames'."""
    rows = stored.take(digests)
    for row, burst in frames.items():
        rows[row] = np.mean([stored[digest] for digest in burst], axis=0)
    return rows


def blanks(rows: Rows) -> list[int]:
    """Those with no text."""
    return [row for row, length in enumerate(map(len, rows)) if not length]
