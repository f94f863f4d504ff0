"""A learner that is kept in step with a project's log. It is for one thread at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from alcore.engine.arrays import Bools, Floats, Indices
from alcore.engine.learner import Learner, Question
from alcore.project import draws, method
from alcore.project.log import Answer, Log, Position
from alcore.project.pool import Pool
from alcore.project.store import Store

#: (row, label name)
Key = tuple[int, str]
#: The answer that stands for each content of a row, by digest: one, but for a burst's frames.
Given = dict[bytes | None, Answer]


class Count(Counter[int]):
    """By label. The sum is kept, since there may be thousands and it is read for each."""

    sum = 0

    def bump(self, label: int) -> None:
        self[label] = self.get(label, 0) + 1
        self.sum += 1


class Beliefs:
    """An audit answer fills its own cell, and the learner does not hear of it until it retires."""

    def __init__(self, store: Store, pool: Pool) -> None:
        pool.require_items()
        self.store, self.pool = store, pool
        self._log, self.labels = Log(store), pool.labels
        self.learner = Learner(
            pool.features,
            list(self.labels.values()),
            label_vectors=pool.label_vectors,
            **method.read(store).keywords(),
        )
        self.learner.close(pool.closed | pool.blank)
        self.item_rows = pool.item_rows()
        self._digests = {item.id: item.digest for item in pool.items}
        # While encoding goes on, the items so far are a fair sample: their bits stand for all.
        self.scale = 1 + pool.waiting / len(pool.items)
        self.position = Position()
        self._given: defaultdict[int, dict[int, Given]] = defaultdict(dict)  # by row, then label
        # What those come to. Skips are apart: the learner never hears of them.
        self._told: defaultdict[int, dict[int, bool]] = defaultdict(dict)  # by label, then row
        self.held: dict[Key, Answer] = {}
        self.skipped: dict[Key, Answer] = {}
        #: How often each label's answers have changed, and how often the learner's have.
        self.changes, self.lessons = Count(), Count()
        #: The label of the last answer heard.
        self.last_label: int | None = None
        for row, label in pool.examples:
            if label in self.labels:
                self.learner.tell(row, self.labels[label], True)
        self.catch_up()

    def catch_up(self) -> None:
        """Learn what has been answered and undone since, by this process or any other."""
        position, stale, answers = self._log.changes(self.position)
        rows, before = self.pool.rows, dict[tuple[int, int], Given]()
        for item in rows if stale is None else (item for item in stale if item in rows):
            if labels := self._given.get(rows[item]):
                for label, given in labels.items():
                    before.setdefault((rows[item], label), given.copy())
                    given.pop(self._digests[item], None)
        for answer in answers:
            if answer.item in rows and answer.label in self.labels:
                row, label = rows[answer.item], answer.label
                # It moves to the end, so that the learner hears the answers in the order given.
                before[row, label] = before.pop((row, label), {})
                self._given[row].setdefault(label, {})[self._digests[answer.item]] = answer
        for (row, label), given in before.items():
            now = self._given[row][label]
            if len(given) != len(now) or _substance(given) != _substance(now):
                self._settle(row, label)
                self.last_label = label
        self.position = position
        for item, label in draws.retired(self.store) if self.held else ():
            if item in rows and label in self.labels and self.key(item, label) in self.held:
                given = self._given[rows[item]][label]
                given |= {digest: answer._replace(chance=None) for digest, answer in given.items()}
                self._settle(rows[item], label)

    def retire(self, key: Key) -> None:
        """Let the learner have an audit answer, which then grades nothing."""
        row, label = key[0], self.held[key].label
        about = [self.pool.items[place].id for place in np.flatnonzero(self.item_rows == row)]
        draws.retire(self.store, about, label)
        self.catch_up()

    def unheld(self, ask: Callable[[int], list[Question]], n: int) -> list[Question]:
        """Where the next question is one that the audit has had answered, that answer retires.

        So the model learns just what it would with no audit, and nobody is asked twice.
        """
        wanted = n
        while True:
            chosen = ask(wanted)
            fresh = [question for question in chosen if question[:2] not in self.held]
            if chosen and chosen[0][:2] in self.held:
                self.retire(chosen[0][:2])
            elif len(fresh) >= n or len(chosen) < wanted:
                return fresh[:n]
            else:
                wanted += n - len(fresh)

    def key(self, item: int, label: int) -> Key:
        return self.pool.rows[item], self.labels[label]

    def knows(self, row: int, label: int) -> bool:
        """Whether the pair has a yes or a no, be it the audit's."""
        return row in self._told.get(label, ()) or (row, self.labels[label]) in self.held

    def count(self) -> int:
        """How many pairs have a yes or a no."""
        return sum(map(len, self._told.values())) + len(self.held)

    def answered(self, row: int) -> Bools:
        """By label: which of a row's pairs have a yes or a no."""
        answered = np.zeros(len(self.labels), bool)
        for label in self._given.get(row, ()):
            answered[self.pool.columns[label]] = self.knows(row, label)
        return answered

    def taught(self, label: int) -> tuple[Indices, Bools]:
        """The rows for which the learner has this label's answer, and which are a yes."""
        told = self._told.get(label, {})
        return np.fromiter(told, np.intp, len(told)), np.fromiter(told.values(), bool, len(told))

    def own_answers(self, places: Indices) -> Iterator[tuple[int, Answer]]:
        """Those about these very `items` of the pool, each after its item's number among them."""
        rows = self.item_rows[places]
        for n in np.flatnonzero(np.isin(rows, list(self._given))).tolist():
            digest = self.pool.items[places[n]].digest
            for given in self._given[rows[n]].values():
                if answer := given.get(digest):
                    yield n, answer

    def row(self, row: int) -> Floats:
        """Its probability of each label, with the audit's answers."""
        probabilities: Floats = self.learner.probabilities([row])[0]
        for label in self._given.get(row, ()):
            if answer := self.held.get((row, self.labels[label])):
                probabilities[self.pool.columns[label]] = answer.reply == "yes"
        return probabilities

    def _settle(self, row: int, label: int) -> None:
        """A burst has a label if any of its frames has, and lacks it only if all of them do."""
        key, told = (row, self.labels[label]), self._told[label]
        latest, noes, audited = dict[str, Answer](), 0, False
        for answer in sorted(self._given[row][label].values()):
            latest[answer.reply] = answer
            noes, audited = noes + (answer.reply == "no"), audited or bool(answer.chance)
        whole = noes == self.pool.frames.get(row, 1)
        verdict = latest.get("yes") or (latest["no"] if whole else None)
        self.changes.bump(label)
        self.skipped.pop(key, None)
        self.held.pop(key, None)
        if verdict is None and "skip" in latest:
            self.skipped[key] = latest["skip"]
        if verdict and audited:
            self.held[key], verdict = verdict, None
        if verdict is None and row in told:
            del told[row]
            self.learner.forget(*key)
            self.lessons.bump(label)
        elif verdict and told.get(row) != (yes := verdict.reply == "yes"):
            told[row] = yes
            self.learner.tell(*key, yes)
            self.lessons.bump(label)


def _substance(given: Given) -> set[tuple[int, str, bool]]:
    return {(answer.action, answer.reply, answer.chance is None) for answer in given.values()}
