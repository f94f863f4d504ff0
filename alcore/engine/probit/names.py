"""How like each label's name an item is."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from alcore.engine.arrays import NEGLIGIBLE, Floats, Indices, Matrix, blocks, inverse_spread, unit
from alcore.engine.embedding import Embedding

FOCUS = 1.5  # log weight of an anchor, in widening a name, for each standard deviation of likeness
WIDENING = 0.8  # what those anchors count for, beside the name itself

# A pool varies along a name that speaks of it, and along "Code 7" as along any direction.
# The name's spread, as a multiple of the usual, gives the log odds that it is apt.
SPREADS, CREDITS = (1.0, 1.45), (-2.0, 2.5)


class Names:
    """Two directions for each label: its name as written, and widened by the items most like it.

    The first is better at finding one sure yes, and the second at ranking all the rest.
    """

    def __init__(self, guesses: Matrix | None, labels: int, embedding: Embedding) -> None:
        anchors = embedding.anchor_directions[:, : 0 if guesses is None else None]
        self.centre = anchors.mean(axis=0)
        self._centred = anchors - self.centre
        self._written: Floats = np.zeros((labels, anchors.shape[1]), np.float32)
        self._axes: dict[int, tuple[bool, Floats, Floats]] = {}
        #: For each label, the log odds that its name describes it, before any answer.
        self.credit: Floats = np.zeros(labels)
        if guesses is not None:
            self._written[:] = unit(embedding.along(_contrasts(guesses)))
            usual = max(float(np.sqrt((self._centred**2).mean())), NEGLIGIBLE)
            for rows in blocks(labels):
                along = self._centred @ self._written[rows].T
                self.credit[rows] = np.interp(along.std(axis=0) / usual, SPREADS, CREDITS)
                self._written[rows] *= inverse_spread(along)[:, None]

    def written(self, labels: Indices) -> Floats:
        """Times z − ``centre``, it gives an item's likeness in standard deviations."""
        axes: Floats = self._written[labels]
        return axes

    def axis(self, label: int, *, widened: bool) -> tuple[Floats, Floats]:
        """One of a label's two, and the anchors' likeness along it."""
        if label not in self._axes or self._axes[label][0] != widened:
            axis, centred = self._written[[label]], self._centred
            if widened:
                nearby = self._standard(softmax(FOCUS * axis @ centred.T, axis=1) @ centred)
                axis = self._standard(axis + WIDENING * nearby)
            self._axes[label] = widened, axis[0], centred @ axis[0]
        return self._axes[label][1:]

    def likeness(self, axes: Floats, directions: Floats) -> Floats:
        """(..., items), along one axis or along each of several."""
        likeness: Floats = axes @ directions.T - (axes @ self.centre)[..., None]
        return likeness

    def _standard(self, axes: Floats) -> Floats:
        scaled: Floats = axes * inverse_spread(self._centred @ axes.T)[:, None]
        return scaled.astype(np.float32)


def _contrasts(guesses: Matrix) -> Floats:
    """What sets each label's vector apart from the rest. A row of zeros is no guess."""
    dense = (guesses.toarray() if sparse.issparse(guesses) else guesses).astype(float)
    contrasts = unit(dense / (np.abs(dense).max() or 1))
    given = contrasts.any(axis=1)
    if given.sum() > 1:
        contrasts[given] -= contrasts[given].mean(axis=0)
    return contrasts
