"""Looking over a project's items and answers."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from alcore.errors import AlcoreError
from alcore.project import annotator as annotators
from alcore.project import conflicts, draws, history, labels, retiring, slips
from alcore.project.catalogue import GRID, Catalogue, Cell, Filter
from alcore.project.conflicts import Conflict
from alcore.project.history import Given
from alcore.project.log import Edit, Reply, Undo, as_reply
from alcore.project.parts.base import Base
from alcore.project.slips import Slip
from alcore.project.standing import Numbers

if TYPE_CHECKING:  # this loads scipy, which `alcore status` should not wait for
    from alcore.project.beliefs import Beliefs


class Review(Base):
    _catalogue: Catalogue | None = None

    @property
    def annotator(self) -> str:
        """The name that new answers are stored under."""
        return annotators.name()

    def set_annotator(self, name: str) -> None:
        """For all of this user's projects. With a blank, the account's name serves again."""
        annotators.set_name(name)

    def browse(
        self,
        label: str | None = None,
        *,
        value: bool | None = None,
        source: str | None = None,
        belief: tuple[float, float] = (0, 1),
        words: str = "",
        like: str | None = None,
        order: str | None = None,
    ) -> list[str]:
        """The names of the items that pass every filter. `catalogue.Filter` describes them."""
        wanted = Filter(
            None if label is None else self.store.label_id(label),
            value,
            source,
            (belief[0], belief[1]),
            words,
            None if like is None else self.store.item_id(like),
            order,
        )
        catalogue, beliefs = self._look()
        places = catalogue.select(beliefs, wanted).places
        return [catalogue.items[place].name for place in places.tolist()]

    def labels_of(self, item: str) -> list[Cell]:
        """What the table says of each of an item's labels, and whether that is an answer."""
        catalogue, beliefs = self._look()
        cells = catalogue.table(beliefs, np.array([catalogue.place(self.store.item_id(item))]))
        return [cells.one((0, n), item, label) for n, label in enumerate(beliefs.labels.values())]

    def candidates(self, label: str, n: int = GRID, *, order: str = "likeliest") -> list[Cell]:
        """Items for a grid, each with the model's guess. `order` may also be "unsure"."""
        (catalogue, beliefs), number = self._look(), self.store.label_id(label)
        places: Numbers = catalogue.candidates(beliefs, number, order)[: _size(n)]
        cells = catalogue.column(beliefs, number)
        return [cells.one(place, catalogue.items[place].name, label) for place in places.tolist()]

    def answer_items(self, label: str, answers: Mapping[str, bool | Reply]) -> None:
        """Store answers about one label, by item, to be undone as one."""
        self._edit({(item, label): answer for item, answer in answers.items()}, review=False)

    def history(
        self, n: int = 100, *, label: str | None = None, annotator: str = ""
    ) -> list[Given]:
        """The last answers, newest first, with those that have since been replaced."""
        number = None if label is None else self.store.label_id(label)
        return history.latest(self.store, _size(n), label=number, annotator=annotator)

    def take_back(self, given: Given, *, alone: bool = False) -> None:
        """Undo an answer of the history and, unless `alone`, all that were given with it."""
        if given.key is None:
            raise AlcoreError("That answer was imported; change it, or undo its import.")
        self._log.append([Undo(given.key, only=(given.item_id, given.label_id) if alone else None)])

    def slips(self, n: int = GRID) -> list[Slip]:
        """The answers that the others contradict most. `settle` takes one off the list."""
        return list(islice(slips.find(*self._look()), _size(n)))

    def conflicts(self) -> list[Conflict]:
        """The pairs on which an import disagrees with the project or itself, oldest first."""
        queue = conflicts.Queue(self.store, self._log)
        return queue.describe(range(len(queue)))

    def count_conflicts(self) -> int:
        return len(conflicts.Queue(self.store, self._log))

    def settle(self, answers: Mapping[tuple[str, str], bool | Reply]) -> None:
        """Give the last word on slips or conflicts, by (item, label). It is undone as one."""
        if any(as_reply(answer) == "skip" for answer in answers.values()):
            raise AlcoreError("A skip settles nothing; answer yes or no, or leave that pair out.")
        self._edit(answers, review=True)

    def _edit(self, answers: Mapping[tuple[str, str], bool | Reply], *, review: bool) -> None:
        with self.store.transaction() as db:
            ids = labels.find_all(db, {label for _, label in answers})
        replies = {
            (self.store.item_id(item), ids[label]): as_reply(answer)
            for (item, label), answer in answers.items()
        }
        if replies:
            retires = [] if review else self._retiring(replies)
            self._log.append([Edit(replies, review, retires=retires)])

    def _retiring(self, replies: Mapping[tuple[int, int], Reply]) -> list[tuple[int, int]]:
        """The replies are about one label."""
        _, label = next(iter(replies))
        if not draws.chances(self.store, label):
            return []
        followers = retiring.followers(*self._look(), label)
        answered = (item for (item, _), reply in replies.items() if reply != "skip")
        return [(follower, label) for item in answered for follower in followers.get(item, ())]

    def _look(self) -> "tuple[Catalogue, Beliefs]":
        beliefs = self._caught_up()
        if self._catalogue is None or self._catalogue.pool is not beliefs.pool:
            self._catalogue = Catalogue(self.store, self._log, beliefs.pool)
        return self._catalogue, beliefs


def _size(n: int) -> int:
    if n < 0:
        raise AlcoreError(f"{n} is no number of items; give 0 or more.")
    return n
