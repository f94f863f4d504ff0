"""The items that a learner knows, to be filtered, searched and put in order."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alcore.errors import AlcoreError
from alcore.formats.replies import NO, SKIP, UNKNOWN, WORDS, YES
from alcore.project.log import Log
from alcore.project.pool import Pool
from alcore.project.search import Index, Words
from alcore.project.standing import Numbers
from alcore.project.store import Store

if TYPE_CHECKING:  # this loads scipy, which `alcore status` should not wait for
    from alcore.project.beliefs import Beliefs

SOURCES = ("answered", "guessed", "skipped")
ORDERS = ("likeliest", "unsure", "unlikeliest", "name")
GRID = 24
_BLOCK = 1000  # items, which with 10,000 labels are 80 MB of probabilities


@dataclass(frozen=True)
class Filter:
    """With no label, `value` and `source` ask whether any label is so."""

    label: int | None = None
    #: What the table says, by an answer or a guess.
    value: bool | None = None
    #: One of `SOURCES`. A skipped pair is guessed too.
    source: str | None = None
    #: The least and the most probability of the label. An answer has 0 or 1.
    belief: tuple[float, float] = (0, 1)
    words: str = ""
    #: The id of the item whose likes come first, whatever the order.
    like: int | None = None
    #: One of `ORDERS`. By default: the best match, or else the likeliest, or else by name.
    order: str | None = None

    def __post_init__(self) -> None:
        for name, choices in ("source", SOURCES), ("order", ORDERS):
            if (chosen := getattr(self, name)) not in (None, *choices):
                raise AlcoreError(f'There is no {name} "{chosen}"; choose {", ".join(choices)}.')
        if self.value not in (None, True, False):
            raise AlcoreError(f"{self.value!r} is not a value; give True or False.")
        if not 0 <= self.belief[0] <= self.belief[1] <= 1:
            raise AlcoreError("A range of belief lies between 0 and 1; give the lower end first.")
        if self.label is None and (self.belief != (0, 1) or self.order not in (None, "name")):
            raise AlcoreError("A belief is about a label; choose one.")


class Cell(NamedTuple):
    """What the table says of one pair."""

    item: str
    label: str
    value: bool
    #: 0 or 1 for a yes or no. None where there is nothing to guess from.
    probability: float | None
    #: "yes", "no" or "skip"; None if nobody was asked.
    answer: str | None


class Cells(NamedTuple):
    """The same of many pairs. A probability is NaN where there is nothing to guess from."""

    values: NDArray[np.bool_]
    probabilities: NDArray[np.floating[Any]]
    replies: NDArray[np.int8]

    def one(self, at: int | tuple[int, int], item: str, label: str) -> Cell:
        chance, reply = float(self.probabilities[at]), int(self.replies[at])
        known, answer = None if np.isnan(chance) else chance, WORDS[reply] if reply >= 0 else None
        return Cell(item, label, bool(self.values[at]), known, answer)


class Selection(NamedTuple):
    places: Numbers
    #: Whether those are all.
    whole: bool


class Catalogue:
    """It lasts as long as its pool. A place is a number in `items`, which are in name order."""

    def __init__(self, store: Store, log: Log, pool: Pool) -> None:
        self.store, self.log, self.pool = store, log, pool
        self.items = sorted(pool.items, key=lambda item: item.name)
        self.ids = np.array([item.id for item in self.items], np.int64)
        self.rows = np.array([pool.rows[item.id] for item in self.items], np.int64)
        self.index = Index(store, self.items)
        self._places = {item.id: place for place, item in enumerate(self.items)}
        self._blank = np.isin(self.rows, list(pool.blank))
        self._present = np.array([not item.absent for item in self.items])

    def place(self, item: int) -> int:
        if item not in self._places:
            name = self.store.item_name(item)
            raise AlcoreError(f'"{name}" has not been read; the status says whether it can be.')
        return self._places[item]

    def column(self, beliefs: "Beliefs", label: int) -> Cells:
        """(items,)"""
        if label not in self.pool.columns:
            raise AlcoreError("That label has been removed; choose another.")
        learner = beliefs.learner
        chances = learner.probabilities(labels=[self.pool.labels[label]])[self.rows, 0]
        with self.log.replies() as replies:
            given = replies.pairs(self.ids, label)
        return _overlay(learner.decide(chances), chances, given, self._blank)

    def table(self, beliefs: "Beliefs", places: Numbers, *, guessing: bool = True) -> Cells:
        """(places, labels). Without `guessing` it holds only the answers, and costs far less."""
        with self.log.replies() as replies:
            given = replies.pairs(self.ids[places, None], np.array(list(self.pool.labels)))
        learner, rows = beliefs.learner, self.rows[places].tolist()
        chances = learner.probabilities(rows) if guessing else np.full(given.shape, np.nan)
        return _overlay(learner.decide(chances), chances, given, self._blank[places, None])

    def select(self, beliefs: "Beliefs", wanted: Filter, enough: float = np.inf) -> Selection:
        """The places of the items that pass, in order.

        Every label of every item is slow to work out, so that stops once `enough` have passed.
        """
        places = self._select_by_label(beliefs, wanted)
        if wanted.label is not None or (wanted.value is None and not wanted.source):
            return Selection(places, True)
        passed, done = places[:0], 0
        while done < len(places) and len(passed) < enough:
            block = places[done : done + _BLOCK]
            cells = self.table(beliefs, block, guessing=wanted.value is not None)
            passed, done = np.r_[passed, block[_passes(cells, wanted)]], done + _BLOCK
        return Selection(passed, done >= len(places))

    def _select_by_label(self, beliefs: "Beliefs", wanted: Filter) -> Numbers:
        places, chances = np.arange(len(self.items)), None
        if wanted.label is not None:
            cells = self.column(beliefs, wanted.label)
            chances, (low, high) = cells.probabilities, wanted.belief
            within = (low, high) == (0, 1) or (low <= chances) & (chances <= high)
            places = places[_passes(Cells._make(part[:, None] for part in cells), wanted) & within]
        rank = None
        if words := Words(wanted.words):
            hits = self.index.hits(words, places)
            places, rank = places[hits > 0], -hits[hits > 0]
        if wanted.like is not None:
            model = self.place(wanted.like)
            likeness = (self._directions @ self._directions[self.rows[model]])[self.rows]
            likeness[self._blank], likeness[model] = -np.inf, np.inf
            return places[np.argsort(-likeness[places], kind="stable")]
        if chances is not None and (wanted.order or rank is None):
            return _ordered(places, chances, wanted.order or "likeliest")
        return places if rank is None or wanted.order else places[np.argsort(rank, kind="stable")]

    def candidates(self, beliefs: "Beliefs", label: int, order: str = "likeliest") -> Numbers:
        """The places of the items that nobody was asked this label of, and of no copy."""
        Filter(label, order=order)
        cells = self.column(beliefs, label)
        places = np.flatnonzero((cells.replies == UNKNOWN) & self._present)
        return _ordered(self.distinct(places), cells.probabilities, order)

    def distinct(self, places: Numbers) -> Numbers:
        """Less any that is a copy of one before it."""
        with self.log.replies() as replies:
            firsts = np.unique(replies.originals[self.ids[places]], return_index=True)[1]
        return places[np.sort(firsts)]

    @cached_property
    def _directions(self) -> NDArray[np.float32]:
        """(rows, dimensions): from the pool's mean, so that what all items share counts for nil."""
        from alcore.engine.arrays import blocks, unit

        features = self.pool.features
        centre, directions = features.mean(axis=0, dtype=float), np.empty_like(features)
        for rows in blocks(len(features)):
            directions[rows] = unit(features[rows] - centre)
        return directions


def _overlay(
    values: NDArray[np.bool_],
    chances: NDArray[np.floating[Any]],
    replies: NDArray[np.int8],
    blank: NDArray[np.bool_],
) -> Cells:
    """An item's own answer comes before what the learner holds of it, or of its burst."""
    answered, yes = (replies == YES) | (replies == NO), replies == YES
    guesses = np.where(blank, np.nan, chances)
    return Cells(
        np.where(answered, yes, values & ~blank), np.where(answered, yes, guesses), replies
    )


def _passes(cells: Cells, wanted: Filter) -> NDArray[np.bool_]:
    """(items,), from cells of (items, labels)."""
    answered = (cells.replies == YES) | (cells.replies == NO)
    counting = cells.values if wanted.value else np.ones_like(answered)
    passing: Any = np.ones(len(answered), bool)
    if wanted.value is not None:
        known = ~np.isnan(cells.probabilities).any(axis=1)
        passing = cells.values.any(axis=1) if wanted.value else known & ~cells.values.any(axis=1)
    if wanted.source == "skipped":
        passing &= (cells.replies == SKIP).any(axis=1)
    elif wanted.source:
        passing &= (answered & counting).any(axis=1) == (wanted.source == "answered")
    return np.asarray(passing)


def _ordered(places: Numbers, chances: NDArray[np.floating[Any]], order: str) -> Numbers:
    """Items with no guess come last."""
    chances = chances[places]
    keys = {"likeliest": -chances, "unsure": np.abs(chances - 0.5), "unlikeliest": chances}
    return places[np.argsort(keys[order], kind="stable")] if order in keys else places
