"""Handing a project's questions to its tabs, so that no two get the same."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from alcore.project import bookmark, course
from alcore.project.store import Store
from alcore.project.turns import Asked

if TYPE_CHECKING:
    from alcore.project.questions import Pair, Questions, Sketch

QUEUE = 5  # questions that a tab holds behind the one on screen
LEASE = 60.0  # seconds for which a tab's questions are kept from the other tabs


@dataclass(frozen=True)
class Handout:
    questions: list[Asked]
    #: How many pairs stand skipped: in diagnosis, of that item.
    skipped: int = 0
    #: With no questions: true if every pair is answered or skipped, false if more will come.
    finished: bool = False
    #: By item: for those to be labelled whole, be it the one showing, and the one under diagnosis.
    sketches: "dict[int, Sketch]" = field(default_factory=dict)
    #: With no questions: why, if it is because of a goal, a focus or a final check.
    note: str = ""


@dataclass(frozen=True)
class Call:
    """A tab's call for the questions to follow the one that it is `showing`."""

    tab: str
    showing: "list[Pair]"
    mode: str = "pair"
    #: In diagnosis, the item that the user chose.
    item: int | None = None
    revisit: bool = False
    #: Further items to sketch.
    sketch: Sequence[int] = ()


class Dealer:
    """It is for one thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: dict[str, tuple[float, list[Pair]]] = {}
        self._marked = bookmark.read(store)
        #: Whether there are questions from last time, to answer until there is a learner.
        self.bookmarked = bool(self._marked)

    def deal(self, asking: "Questions", call: Call) -> Handout:
        if call.revisit:
            asking.revisit_skipped(call.item)
        questions, pool = self._choose(asking, call), asking.beliefs.pool
        if call.mode == "pair" and asking.auditor.columns.large:
            self._mark(call, questions)
        held = call.showing + [(q.item, q.label) for q in questions]
        wanted = {call.item, *call.sketch, *(item for item, label in held if label is None)}
        return Handout(
            questions,
            asking.count_skipped(call.item),
            finished=not questions and (call.item in pool.rows or not pool.waiting),
            sketches={item: asking.sketch(item) for item in wanted if item and item in pool.rows},
            note=asking.why_none() if not questions and self.by_pair(call.mode) else "",
        )

    def by_pair(self, mode: str) -> bool:
        """A final check and confirming ask about pairs, even of those who label whole items."""
        if mode == "item":
            return course.read(self._store).task != "teach"
        return mode != "diagnosis"

    def _choose(self, asking: "Questions", call: Call) -> list[Asked]:
        """A tab's questions are kept from the other tabs."""
        now = time.monotonic()
        self._held = {t: h for t, h in self._held.items() if t != call.tab and h[0] > now - LEASE}
        if call.mode == "diagnosis":  # each question depends on the last answer, so none is queued
            ready = call.item in asking.beliefs.pool.rows and not call.showing
            return asking.about(call.item, 1) if call.item and ready else []
        ask = asking.pairs if self.by_pair(call.mode) else asking.items
        others = [pair for _, pairs in self._held.values() for pair in pairs]
        questions = ask(QUEUE, pending=call.showing, exclude=others)
        if others and not questions:  # the last few must not wait on a tab that was closed
            questions = ask(QUEUE, pending=call.showing)
        self._held[call.tab] = now, call.showing + [(q.item, q.label) for q in questions]
        return questions

    def from_last_time(self, call: Call) -> list[Asked]:
        """For the first tab that calls."""
        if call.mode != "pair" or self._held.keys() - {call.tab}:
            return []
        questions = bookmark.read(self._store)
        self._held[call.tab] = time.monotonic(), [(q.item, q.label) for q in questions]
        return [q for q in questions if (q.item, q.label) not in call.showing]

    def _mark(self, call: Call, questions: list[Asked]) -> None:
        self._marked = [q for q in self._marked if (q.item, q.label) in call.showing] + questions
        bookmark.write(self._store, self._marked)
