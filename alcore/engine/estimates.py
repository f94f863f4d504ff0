"""Sums over the whole table, from a sample of its items and of its labels."""

from typing import NamedTuple

import numpy as np

from alcore.engine.answers import Answers
from alcore.engine.arrays import entropy
from alcore.engine.model import Model

LABELS = 128  # of those with a yes, which stand for any more
OTHERS = 32  # of those with only noes, and of those with no answer: these are much alike


class Estimates(NamedTuple):
    bits: float
    f1: float


def estimate(model: Model, answers: Answers) -> Estimates:
    """The entropy that is left, and the macro F1 of the expected counts. With no yes, F1 is 0."""
    found, asked = answers.yeses > 0, answers.counts > 0
    most = (found, LABELS), (asked & ~found, OTHERS), (~asked, OTHERS)
    kinds = [(np.flatnonzero(kind), size) for kind, size in most if kind.any()]
    taken = [kind[:: -(-len(kind) // size)] for kind, size in kinds]
    labels, sizes = np.concatenate(taken), list(map(len, taken))
    weights = np.repeat(np.divide([len(kind) for kind, _ in kinds], sizes), sizes)

    chances = model.probabilities(model.sample, labels)
    open_ = np.column_stack([answers.column(label).replies(model.sample) < 0 for label in labels])
    scale = (len(answers.closed) - answers.counts[labels]) / np.maximum(open_.sum(axis=0), 1)
    decided, yeses = model.decide(chances) & open_, answers.yeses[labels]
    hits = yeses + scale * (chances * decided).sum(axis=0)
    both = 2 * yeses + scale * (chances * open_ + decided).sum(axis=0)
    f1 = 2 * hits / np.maximum(both, 1) * found[labels]
    bits = scale * entropy(chances).sum(axis=0)
    return Estimates(float(weights @ bits), float(weights @ f1 / len(found)))
