"""From the vectors of a document's passages to the one row that the learner takes.

A plain mean drowns a topic that has one page in twenty. So a document leans towards the passages
that best match the labels, and keeps a share of its mean for what the labels' words fail to catch.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

MEAN_SHARE = 0.4
COMMON = 0.5  # of the labels' mean is taken off each: what they all share tells little
# The fall in cosine that divides a weight by e.
AMONG_PASSAGES = 0.02  # sharp: a label takes little but its best passage
AMONG_LABELS = 0.07  # mild: a document's second topic counts too


def item_features(documents: Sequence[Vectors], labels: Vectors) -> tuple[Vectors, Vectors]:
    """The learner's ``features`` and ``label_vectors``.

    Each document is (passages, dimensions), and ``labels`` is (labels, dimensions), with zeros for
    a label that has no vector. A row depends only on its own passages and the labels. A document
    of one passage gets that passage's vector, and one with none gets zeros.
    """
    axes = _axes(labels, labels[labels.any(axis=1)])
    rows = np.zeros((len(documents), labels.shape[1]), np.float32)
    for row, passages in zip(rows, documents, strict=True):
        if len(passages) == 1:
            row[:] = passages[0]
        elif len(passages):
            matched = _weights(passages @ axes.T) @ passages if len(axes) else 0 * row
            row[:] = MEAN_SHARE * _unit(passages.mean(axis=0)) + (1 - MEAN_SHARE) * _unit(matched)
    return _unit(rows), labels


def best_passage(passages: Vectors, labels: Vectors, column: int) -> int:
    """Which of a document's passages bears most on the label in this row of ``labels``."""
    return int((passages @ _axes(labels, labels[column])).argmax())


def _axes(labels: Vectors, some: Vectors) -> Vectors:
    """The directions in which ``some`` of the labels differ from them all."""
    common = COMMON * labels.sum(axis=0) / max(int(labels.any(axis=1).sum()), 1)
    return _unit(some - some.any(axis=-1, keepdims=True) * common)


def _weights(cosines: Vectors) -> Vectors:
    """From (passages, labels) to (passages,). Each label votes, as loudly as its match is good."""
    best = cosines.max(axis=0)
    votes = np.exp((cosines - best) / AMONG_PASSAGES)
    weights: Vectors = votes / votes.sum(axis=0) @ np.exp((best - best.max()) / AMONG_LABELS)
    return weights


def _unit(vectors: Vectors) -> Vectors:
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(length, 1e-12), np.float32)
