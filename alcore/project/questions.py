"""A learner's questions, in a project's own terms: ids for rows, and skips left out."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from alcore.project import course, draws
from alcore.project.auditor import Auditor
from alcore.project.beliefs import Beliefs, Key
from alcore.project.confirming import Confirming
from alcore.project.draws import Draw
from alcore.project.turns import Asked, with_blanks, with_checks

#: (item id, label id). With no label, it is all of the item's.
Pair = tuple[int, int | None]
LIKELIEST = 200  # labels of an item whose probabilities are given


class Sketch(NamedTuple):
    """What is believed of one item, by label id."""

    #: (label, probability), likeliest first. Empty where there is nothing to guess from.
    likely: list[tuple[int, float]]
    #: The labels that the table would give it.
    ticked: list[int]
    answered: list[int]


class Questions:
    """What has been skipped is not asked again until `revisit_skipped`."""

    def __init__(self, beliefs: Beliefs) -> None:
        self.beliefs, self._learner = beliefs, beliefs.learner
        self.auditor = Auditor(beliefs)
        self._confirming = Confirming(beliefs, self.auditor.columns)
        self._ids = {name: label for label, name in beliefs.labels.items()}
        # The last action whose skips are asked again: for a row, or under None for all.
        self._revisited: dict[int | None, int] = {}

    def warm_up(self) -> None:
        """Do the fitting that the first question would otherwise wait for. Nothing is drawn."""
        self._learner.ask(1)
        self.auditor.band()

    def pairs(
        self, n: int, *, pending: Collection[Pair] = (), exclude: Collection[Pair] = ()
    ) -> list[Asked]:
        """The audit's questions are among them, and look like any other."""
        beliefs, plan = self.beliefs, course.read(self.beliefs.store)
        queued, barred = self._keys(pending), self._skipped() + self._keys(exclude)
        labels, taken = plan.among(beliefs.labels), {*queued, *barred}
        drawn = {beliefs.key(draw.item, draw.label): draw for draw in self.auditor.outstanding()}
        due = [draw for key, draw in drawn.items() if key not in taken and draw.label in labels]
        covered = self.auditor.covered(plan) if plan.task != "teach" else []
        if plan.task == "check":
            left = plan.until - draws.counts(beliefs.store).checked
            while len(due) < n and left > 0 and (run := self.auditor.check(covered, left)):
                due, left = due + run, left - len(run)
            return [self._drawn(draw) for draw in due[:n]]

        last = [beliefs.last_label, *(label for _, label in pending)][-1]
        if plan.task == "confirm":
            found = beliefs.unheld(lambda n: self._confirming.ask(n, covered, last, taken), n)
            chosen = [self._asked(*question) for question in found]
        elif unfinished := self.auditor.unfinished(plan):
            # An audit question in hand takes no place in a run, and is nothing to wait for.
            chosen = self._teach(n, unfinished, [k for k in queued if k not in drawn], barred)
            chosen = [q for q in chosen if beliefs.key(q.item, q.label or 0) not in taken]
        else:
            return []
        if not plan.mixed:
            return chosen
        # Behind a question in hand only the next is sure to be asked: the rest will be replaced.
        for label in dict.fromkeys(question.label for question in chosen[: 1 if pending else n]):
            if label and all(draw.label != label for draw in due):
                due += [d for d in self.auditor.mix(label) if beliefs.key(*d[:2]) not in taken]
        checks, turn = list(map(self._drawn, due)), beliefs.position.action + len(pending)
        return with_checks(chosen, checks, last, turn)[:n]

    def items(
        self, n: int, *, pending: Collection[Pair] = (), exclude: Collection[Pair] = ()
    ) -> list[Asked]:
        """Items to label whole. One with a skipped label is left out, since it can't be."""
        barred = [row for row, _ in self._skipped()] + self._rows(exclude)
        queued, blank = self._rows(pending), self.beliefs.pool.blank
        while True:
            picks = self._learner.ask_items(n, pending=queued, exclude=barred)
            whole = {row for row, _ in picks if self.beliefs.answered(row).all()}
            if not whole:
                break
            for key in [key for key in self.beliefs.held if key[0] in whole]:
                self.beliefs.retire(key)
        blanks = (
            self._asked(row, None, unknown / self.beliefs.scale)
            for row in sorted(blank - self.beliefs.pool.closed - {*queued, *barred})
            if (unknown := int((~self.beliefs.answered(row)).sum()))
        )
        chosen = [self._asked(row, None, gain) for row, gain in picks]
        return with_blanks(chosen, blanks, n, self.beliefs.position.action + len(pending))

    def about(self, item: int, n: int) -> list[Asked]:
        row, barred = self.beliefs.pool.rows[item], self._skipped()
        questions = self.beliefs.unheld(
            lambda n: self._learner.ask_about(row, n, exclude=barred), n
        )
        return [self._asked(*question) for question in questions]

    def why_none(self) -> str:
        """Why `pairs` has no question, unless it is that all are answered or skipped."""
        plan, labels = course.read(self.beliefs.store), self.beliefs.labels
        some = len(plan.among(labels)) < len(labels)
        if plan.task == "check":
            return "The final check is done."
        if plan.task == "teach" and not self.auditor.unfinished(plan):
            return f"Every label {'in focus ' if some else ''}has probably met the goal."
        return "Nothing is left to ask about the labels in focus." if some else ""

    def sketch(self, item: int) -> Sketch:
        row, ids = self.beliefs.pool.rows[item], np.array(list(self._ids.values()))
        chances, answered = self.beliefs.row(row), self.beliefs.answered(row)
        believed = answered | (row not in self.beliefs.pool.blank)
        order = np.argsort(-chances, kind="stable")
        return Sketch(
            [(int(ids[n]), float(chances[n])) for n in order[believed[order]][:LIKELIEST]],
            ids[self._learner.decide(chances[None])[0] & believed].tolist(),
            ids[answered].tolist(),
        )

    def count_skipped(self, item: int | None = None) -> int:
        """Of one item's pairs, or of all."""
        row = None if item is None else self.beliefs.pool.rows.get(item, -1)
        return sum(row in (None, skipped) for skipped, _ in self.beliefs.skipped)

    def revisit_skipped(self, item: int | None = None) -> None:
        row = None if item is None else self.beliefs.pool.rows.get(item, -1)
        self._revisited[row] = self.beliefs.position.action

    def _teach(
        self, n: int, labels: list[int], queued: list[Key], barred: list[Key]
    ) -> list[Asked]:
        names = [self.beliefs.labels[label] for label in labels]
        chosen = self.beliefs.unheld(
            lambda n: self._learner.ask(n, pending=queued, exclude=barred, labels=names), n
        )
        blanks, turn = self._open_blanks(labels, {*queued, *barred}), self.beliefs.position.action
        return with_blanks([self._asked(*q) for q in chosen], blanks, n, turn + len(queued))

    def _drawn(self, draw: Draw) -> Asked:
        item = self.beliefs.pool.shown[self.beliefs.pool.rows[draw.item]]
        return Asked(item.id, item.name, draw.label, draw.gain)

    def _open_blanks(self, labels: list[int], barred: set[Key]) -> Iterator[Asked]:
        beliefs = self.beliefs
        for row in sorted(beliefs.pool.blank - beliefs.pool.closed):
            for label in labels:
                name = beliefs.labels[label]
                if not beliefs.knows(row, label) and (row, name) not in barred:
                    yield self._asked(row, name, 1 / beliefs.scale)  # its own bit, and no more

    def _asked(self, row: int, label: str | None, gain: float) -> Asked:
        item = self.beliefs.pool.shown[row]
        return Asked(item.id, item.name, self._ids.get(label or ""), gain * self.beliefs.scale)

    def _skipped(self) -> list[Key]:
        return [
            key
            for key, skip in self.beliefs.skipped.items()
            if skip.action > max(self._revisited.get(row, 0) for row in (None, key[0]))
        ]

    def _rows(self, pairs: Collection[Pair]) -> list[int]:
        rows = self.beliefs.pool.rows
        return [rows[item] for item, _ in pairs if item in rows]

    def _keys(self, pairs: Collection[Pair]) -> list[Key]:
        beliefs = self.beliefs
        return [
            beliefs.key(item, each)
            for item, label in pairs
            for each in (beliefs.labels if label is None else [label])
            if item in beliefs.pool.rows and each in beliefs.labels
        ]
