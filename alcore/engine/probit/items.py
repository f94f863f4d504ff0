"""The pool's items as the model sees them. An item is smoothed when it is first looked at."""

import threading
from typing import NamedTuple

import numpy as np
from scipy import sparse

from alcore.engine.arrays import Floats, Indices, Matrix, blocks, squared_lengths
from alcore.engine.embedding import Embedding
from alcore.engine.probit.keywords import Vocabulary
from alcore.engine.threads import across_cores

KEPT = 2**26  # numbers in the smoothed vectors that are kept: 256 MB, or 170,000 items of 384


class Described(NamedTuple):
    """Some items, in or outside the pool."""

    numbers: Indices  # in the pool, and −1 outside it
    places: Indices  # among the anchors, and −1 for any other item
    vectors: Floats  # (u, 1)
    directions: Floats  # z. Only names need it, so without them it has no columns
    words: Matrix  # as ``Vocabulary.present`` gives them

    def anchored(self) -> bool:
        """Whether all are anchors, for which much is already worked out."""
        return bool((self.places >= 0).all())

    def only(self, kept: Indices) -> "Described":
        return Described._make(part[kept] for part in self)


class Items:
    """Several threads may describe items at once."""

    def __init__(self, features: Matrix, rng: np.random.Generator, *, named: bool) -> None:
        self.count: int = features.shape[0]
        self.embedding, self.vocabulary = Embedding(features, rng), Vocabulary(features)
        self.directions, self.words = self._read(features)
        anchors, dimensions = self.embedding.anchors, self.directions.shape[1]
        self._width = dimensions if named else 0
        self.places, self._slots, self._homes = np.full((3, self.count), -1)
        self.places[anchors] = np.arange(len(anchors))
        self._kept = np.empty((min(self.count, KEPT // dimensions), dimensions + 1), np.float32)
        self._used, self._lock = 0, threading.Lock()
        #: The anchors: a fair sample, over which sums on the pool are taken.
        self.sample = self.describe(anchors)
        self.lengths = squared_lengths(self.sample.vectors)

    def describe(self, items: Indices) -> Described:
        directions = self.directions[items, : self._width]
        return Described(
            items, self.places[items], self._vectors(items), directions, self.words[items]
        )

    def outside(self, features: Matrix) -> Described:
        directions, words = self._read(features)
        nowhere, (vectors, _) = np.full(len(directions), -1), self._smooth(directions)
        return Described(nowhere, nowhere, vectors, directions[:, : self._width], words)

    def beyond_anchors(self, items: Indices) -> Indices:
        """Those that are no anchors, each once and by rising number."""
        return np.unique(items[self.places[items] < 0])

    def homes(self, items: Indices) -> Indices:
        """Each item's nearest anchor."""
        self._vectors(items[self._homes[items] < 0])
        homes: Indices = self._homes[items]
        return homes

    def prepare(self, items: Indices) -> None:
        """Smooth many items across the cores, ahead of need."""
        new = np.unique(items[self._slots[items] < 0])
        across_cores(lambda rows: len(self._vectors(new[rows])), list(blocks(len(new))), self.count)

    def _vectors(self, items: Indices) -> Floats:
        with self._lock:
            slots = self._slots[items]
            vectors: Floats = self._kept[slots]
        missing = np.flatnonzero(slots < 0)
        for rows in blocks(len(missing)):
            new = items[missing[rows]]
            vectors[missing[rows]], self._homes[new] = self._smooth(self.directions[new])
            self._keep(new, vectors[missing[rows]])
        return vectors

    def _keep(self, items: Indices, vectors: Floats) -> None:
        """When there is no more room, all that was kept is dropped."""
        items, first = np.unique(items[: len(self._kept)], return_index=True)
        with self._lock:
            if self._used + len(items) > len(self._kept):
                self._slots[:], self._used = -1, 0
            slots = self._used + np.arange(len(items))
            self._kept[slots], self._slots[items] = vectors[first], slots
            self._used += len(items)

    def _smooth(self, directions: Floats) -> tuple[Floats, Indices]:
        vectors = np.ones((len(directions), directions.shape[1] + 1), np.float32)
        vectors[:, :-1], homes = self.embedding.smooth(directions)
        return vectors, homes

    def _read(self, features: Matrix) -> tuple[Floats, Matrix]:
        items = features.shape[0]
        directions = np.empty((items, self.embedding.anchor_directions.shape[1]), np.float32)

        def read(rows: slice) -> Matrix:
            directions[rows] = self.embedding.directions(features[rows])
            return self.vocabulary.present(features[rows])

        words = across_cores(read, list(blocks(items)), items)
        # With no words at all, a dense table is the quicker to take rows from.
        return directions, sparse.vstack(words) if words[0].shape[1] else np.zeros((items, 0))
