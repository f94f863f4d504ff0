"""From stored vectors to the learner's features, in the same way for the pool and for new items."""

import json
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from alcore.encoders import minilm, pooling
from alcore.project import guides
from alcore.project.store import OWN, Store
from alcore.project.vectors import Rows, Vector

_SAMPLE = 5000  # rows that stand for a larger pool
_OTHER_UNITS = 20  # columns whose spreads differ by this factor are taken to be in different units


class Space(NamedTuple):
    #: It may work in the table that it is given.
    to_features: Callable[[Rows], Vector]
    features: Vector
    label_vectors: Vector | None = None


def space(store: Store, vectors: Rows, labels: dict[int, tuple[str, str]]) -> Space:
    if len(vectors) and store.kind == "document" and store.encoder != OWN:
        return _of_texts(vectors, guides.label_vectors(store, labels))
    if len(vectors) and json.loads(store.setting("features") or "[]"):
        return _of_table(vectors)
    # By the label's id, so that one that is renamed keeps its vector.
    given = json.loads(store.setting("label vectors") or "{}")
    if not (len(vectors) and given):
        return Space(np.asarray, np.asarray(vectors))
    guesses = [given.get(str(label), np.zeros_like(vectors[0])) for label in labels]
    return Space(np.asarray, np.asarray(vectors), np.array(guesses, np.float32))


def passages(vector: Vector) -> Vector:
    return vector.reshape(-1, minilm.DIMENSIONS)


def _of_texts(vectors: Rows, labels: Vector) -> Space:
    def pooled(documents: Rows) -> tuple[Vector, Vector]:
        return pooling.item_features(list(map(passages, documents)), labels)

    return Space(lambda others: pooled(others)[0], *pooled(vectors))


def _of_table(vectors: Rows) -> Space:
    """A blank is its column's mean, and a weight in grams does not drown a length in metres.

    Counts that are mostly zero keep their scale, since evening it would make much of rare ones.
    """
    sample = np.array(vectors[:: max(1, len(vectors) // _SAMPLE)], np.float64)
    with warnings.catch_warnings(action="ignore"):  # a column that is blank throughout
        means = np.nan_to_num(np.nanmean(sample, axis=0))
        spreads = np.nan_to_num(np.nanstd(sample, axis=0))
    varied = spreads[spreads > 0]
    dense = np.count_nonzero(sample) > sample.size / 4
    mixed = dense and len(varied) > 1 and varied.max() > _OTHER_UNITS * varied.min()

    def to_features(rows: Rows) -> Vector:
        features = np.asarray(rows)
        np.copyto(features, means, where=np.isnan(features))
        if mixed:
            features -= means
            features /= np.where(spreads > 0, spreads, 1)
        return features

    return Space(to_features, to_features(vectors))
