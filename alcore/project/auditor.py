"""A project's audit: it draws pairs, and keeps what their answers show about each label."""

from collections.abc import Sequence
from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from alcore.engine.arrays import Floats, Indices
from alcore.engine.audit import FEWEST, goals, sampling
from alcore.engine.audit.evidence import Evidence
from alcore.engine.audit.figures import Interval, figures
from alcore.engine.audit.sampling import Guesses, Sample
from alcore.errors import AlcoreError
from alcore.project import course, draws
from alcore.project.beliefs import Beliefs
from alcore.project.columns import Columns
from alcore.project.course import Course, Goal
from alcore.project.draws import Draw

PAUSE = 6  # actions from one draw of a label to its next, at least: more than a run
CHECK_RUN = 8  # questions about one label in a final check, at most
CHECK_AHEAD = 5  # a final check deepens by this many draws for each label at a time
ROUND = 4  # keys for each label, within which every label's evidence is brought up to date
LARGE = 25_000  # rows for each further answer that a label's evidence may lag by
MANY_PAIRS = 4_000_000  # which take some seconds to work out


class Kept(NamedTuple):
    #: What it was worked out for: roughly, and exactly.
    rough: tuple[int, int]
    exact: tuple[int, int]
    evidence: Evidence


class Auditor:
    """Like its beliefs, it is for one thread at a time. A label is given by its id."""

    def __init__(self, beliefs: Beliefs) -> None:
        self.beliefs, self._store, pool = beliefs, beliefs.store, beliefs.pool
        self._salt, rows = draws.salt(self._store), len(pool.features)
        self._sizes = np.bincount(beliefs.item_rows, minlength=rows).astype(float)
        digests = b"".join((item.digest or b"")[:8].ljust(8) for item in pool.shown)
        self._lots = np.frombuffer(digests.ljust(8 * rows), "<u8")
        self.columns = Columns(beliefs)
        self._kept: dict[int, Kept] = {}
        self._met: dict[int, tuple[Evidence, Goal, bool]] = {}
        self._visited: dict[int, int] = {}
        # In a final check the model stands still, and each label's next ranks are worth keeping.
        self._next: dict[int, tuple[tuple[int, int], Floats]] = {}

    def guesses(self, label: int) -> Guesses:
        beliefs, name = self.beliefs, self.beliefs.labels[label]
        tickets = sampling.tickets(self._lots, self._salt(label))
        skipped = [row for row, other in beliefs.skipped if other == name]
        tickets[[*beliefs.pool.closed, *skipped]] = np.inf
        return Guesses.of(*self.columns.get(label), tickets, self._sizes)

    def evidence(self, label: int, *, exact: bool = False) -> Evidence:
        """Unless `exact`, it may lag behind the last few answers, and costs a key one label."""
        beliefs, columns = self.beliefs, self.columns
        if exact:
            columns.renew([label])
        turn = beliefs.position.action + ROUND * beliefs.pool.columns[label]
        rough = (
            beliefs.changes[label] // (1 + len(self._sizes) // LARGE),
            columns.versions[label] if columns.large else turn // (ROUND * len(beliefs.labels)),
        )
        kept, now = self._kept.get(label), (beliefs.changes.sum, columns.versions[label])
        if kept is None or (kept.exact != now and (exact or kept.rough != rough)):
            evidence = Evidence.gather(self.guesses(label), self._sample(label))
            kept = self._kept[label] = Kept(rough, now, evidence)
        return kept.evidence

    def overall(self) -> Evidence:
        return Evidence.pool([self.evidence(label) for label in self.beliefs.labels])

    def work(self) -> bool:
        """A moment's work that would otherwise hold up a key. False if there is none to do."""
        if not self.columns.renewed:
            return self.columns.work()
        self.evidence(self.columns.renewed.pop())
        return True

    def keep_pace(self, questions: int) -> None:
        """With no spare moments, each question about a large table pays for one.

        A goal, a final check and confirming can't do without the columns, and wait for them.
        """
        plan, rows = course.read(self._store), len(self._sizes)
        large = rows > LARGE or rows * len(self.beliefs.labels) > MANY_PAIRS
        self.columns.tended = large and plan.task == "teach" and not plan.goal
        for _ in range(questions if self.columns.tended else 0):
            if not self.work():
                break

    def band(self) -> Interval | None:
        """Micro F1 for the curve, once the audit has looked at both yeses and noes."""
        if not all(map(self.columns.ready, self.beliefs.labels)):
            return None
        evidence = self.overall()
        looked = None not in (evidence.yes.mistakes(), evidence.no.mistakes())
        enough = evidence.answers >= FEWEST or not evidence.open
        return figures(evidence).f1 if looked and enough else None

    def covered(self, plan: Course) -> list[int]:
        """The labels in focus, as far as there is room for their columns.

        Where there is not, they are those with the most answers: a table of millions of pairs about
        which nothing was asked would take minutes to work out, and show nothing.
        """
        labels, changes = plan.among(self.beliefs.labels), self.beliefs.changes
        if len(labels) <= self.columns.room:
            return labels
        most = nlargest(self.columns.room, filter(changes.get, labels), key=changes.__getitem__)
        return sorted(most) or labels[:1]

    def unfinished(self, plan: Course, *, exact: bool = False) -> list[int]:
        """The labels in focus that have not met the goal. That none is left is always exact."""
        labels = plan.among(self.beliefs.labels)
        if plan.goal is None:
            return labels
        if exact:
            self.columns.renew(labels)
        left = [label for label in labels if not self._finished(label, plan.goal, exact)]
        return left if left or exact else self.unfinished(plan, exact=True)

    def outstanding(self) -> list[Draw]:
        """The draws that have no yes or no yet, oldest first."""
        beliefs = self.beliefs
        return [
            draw
            for draw in draws.in_force(self._store)
            if draw.item in beliefs.pool.rows
            and draw.label in beliefs.labels
            and (row := beliefs.pool.rows[draw.item]) not in beliefs.pool.closed
            and not beliefs.knows(row, draw.label)
        ]

    def mix(self, label: int) -> list[Draw]:
        """Draw what is due in a run of this label."""
        now = self.beliefs.position.action
        if abs(now - self._visited.get(label, -PAUSE)) < PAUSE or not self.columns.ready(label):
            return []
        self._visited[label] = now
        asked, drawn, _ = draws.counts(self._store)
        ready = list(filter(self.columns.ready, self.beliefs.labels))
        weight = sum(self.evidence(each).weight for each in ready)
        weight *= len(self.beliefs.labels) / len(ready)
        level = sampling.mixing_level(asked, drawn, weight)
        with suppress(AlcoreError):  # a project that can't be written can still show questions
            return self._draw({label: sampling.PER_RUN}, level, mixed=True) if level else []
        return []

    def left_to_check(self, plan: Course) -> int:
        """The answers that a final check still takes, at most."""
        labels = self.covered(plan)
        due = [draw for draw in self.outstanding() if draw.label in labels]
        waiting = sum(self.beliefs.key(*draw[:2]) not in self.beliefs.skipped for draw in due)
        left = max(plan.until - draws.counts(self._store).checked, 0)
        return min(waiting + left, sum(self.evidence(label).open for label in labels))

    def check(self, labels: Sequence[int], left: int) -> list[Draw]:
        """Draw the next run of a final check that has so many draws `left`."""
        self.columns.renew([label for label in labels if not self.columns.ready(label)])
        ahead = min(left, CHECK_AHEAD * len(labels))
        ranks = {label: self._ranks(label, CHECK_AHEAD * len(labels) + 1) for label in labels}
        level = sampling.level_for(ahead, list(ranks.values()))
        firsts = {label: float(next_.min(initial=np.inf)) for label, next_ in ranks.items()}
        first = min(firsts, key=firsts.__getitem__)
        if firsts[first] >= level:
            return []
        # A label with none due has been audited to this level too. That is written at the end.
        last = (ranks[first] < level).sum() == left <= CHECK_RUN
        idle = dict.fromkeys(labels if last else (), 0)
        return self._draw(idle | {first: CHECK_RUN}, level, mixed=False)

    def _draw(self, most: dict[int, int], level: float, *, mixed: bool) -> list[Draw]:
        beliefs, new, raised = self.beliefs, [], {}
        for label, number in most.items():
            guesses, (old, rows) = self.guesses(label), self._drawn(label)
            due, reached = sampling.draw(guesses.waiting(rows), level, number)
            for row, chance in zip(due.tolist(), guesses.chances(due, reached), strict=True):
                gain = beliefs.learner.gain(row, beliefs.labels[label]) * beliefs.scale
                new.append(Draw(beliefs.pool.shown[row].id, label, float(chance), gain))
            for item, chance in zip(old, guesses.chances(rows, reached).tolist(), strict=True):
                if chance > old[item]:
                    raised[item, label] = chance
            self._next.pop(label, None)
        draws.add(self._store, new, raised, mixed=mixed)
        for label in {label for _, label in raised}:
            beliefs.changes.bump(label)
        return new

    def _drawn(self, label: int) -> tuple[dict[int, float], Indices]:
        """The chances so far by item, and those items' rows."""
        rows = self.beliefs.pool.rows
        old = {item: p for item, p in draws.chances(self._store, label).items() if item in rows}
        return old, np.array([rows[item] for item in old], np.intp)

    def _ranks(self, label: int, count: int) -> Floats:
        stamp = self.beliefs.lessons.sum, count
        if label not in self._next or self._next[label][0] != stamp:
            waiting = self.guesses(label).waiting(self._drawn(label)[1])
            self._next[label] = stamp, waiting[sampling.lowest(waiting, count)]
        return self._next[label][1]

    def _sample(self, label: int) -> Sample:
        beliefs, (old, rows) = self.beliefs, self._drawn(label)
        chances = dict(sorted(zip(rows.tolist(), old.values(), strict=True)))
        name = beliefs.labels[label]
        held = {row: beliefs.held[row, name] for row in chances if (row, name) in beliefs.held}
        return Sample(
            np.array(list(held), np.intp),
            np.array([answer.reply == "yes" for answer in held.values()], bool),
            np.array([chances[row] for row in held], float),
        )

    def _finished(self, label: int, goal: Goal, exact: bool) -> bool:
        if not (exact or self.columns.ready(label)):
            return False
        evidence, kept = self.evidence(label, exact=exact), self._met.get(label)
        if kept is None or kept[0] is not evidence or kept[1] != goal:
            kept = self._met[label] = evidence, goal, goals.verdict(evidence, *goal) != "open"
        return kept[2]
