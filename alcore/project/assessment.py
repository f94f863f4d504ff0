"""A table's quality as plain data: for each label, for the whole, and for each folder."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from alcore.engine.arrays import Bools, Floats
from alcore.engine.audit import goals
from alcore.engine.audit.evidence import Evidence
from alcore.formats.columns import numbering
from alcore.project import conflicts, course
from alcore.project.auditor import Auditor
from alcore.project.course import Goal, Task

MOST_FOLDERS = 5000  # with more, a folder is an item's wrapping, and no place to count by
COUNTED = 0.25  # a count is settled if its interval is within this share of it either way


@dataclass(frozen=True)
class Figure:
    """By the audit: `low` and `high` hold the true value nine times in ten."""

    #: None where there is too little evidence for more than the bounds.
    value: float | None
    low: float
    high: float
    #: What the model itself expects, which nothing has checked.
    by_model: float
    #: With no value, about how many answers of a final check on these labels would give one.
    more: int = 0

    @property
    def best(self) -> float:
        """The audit's value; failing that the model's, as far as the audit allows."""
        return min(max(self.by_model, self.low), self.high) if self.value is None else self.value


@dataclass(frozen=True)
class Standing:
    """Against the goal."""

    verdict: Literal["verified", "probably met", "open"]
    #: Roughly how many more ordinary answers about the label until it is probably met.
    to_probable: int
    #: About how many answers of a final check on the label until it is verified.
    to_verified: int


@dataclass(frozen=True)
class Grade:
    """Of one label, or with no `label` of all pairs together. All of it counts items."""

    label: str | None
    precision: Figure
    recall: Figure
    f1: Figure
    #: The items that truly have it: those `confirmed`, and an estimate of the rest.
    count: Figure
    #: The table's yeses: by an answer, and by the model alone.
    confirmed: int
    guessed: int
    audit_answers: int
    goal: Standing | None = None


@dataclass(frozen=True)
class FolderCount:
    folder: str
    label: str
    items: int
    confirmed: int
    guessed: int
    #: Of the items with no answer, how many are expected to have the label.
    estimated: float


@dataclass(frozen=True)
class Assessment:
    items: int
    #: Items that have yet to be read, and have no part in this.
    waiting: int
    #: Pairs with a yes or a no, the audit's among them.
    answers: int
    #: Audit questions that stand skipped, and are taken to be like the others.
    audit_skipped: int
    #: The labels that have an open conflict, in which the project's own answer counts.
    disputed: list[str]
    goal: Goal | None
    #: Empty unless only some labels are asked about.
    focus: list[str]
    task: Task
    overall: Grade
    labels: list[Grade]
    #: Empty unless the items lie in several folders.
    folders: list[FolderCount]
    #: How many labels have no part in this, in a table too large to work out whole.
    left_out: int = 0


class Measured(NamedTuple):
    """What depends on the answers alone, and is kept until they change."""

    changes: int
    covered: list[int]
    evidence: list[Evidence]
    overall: Grade
    labels: list[Grade]
    folders: list[FolderCount]


_kept = WeakKeyDictionary[Auditor, Measured]()


def assess(auditor: Auditor) -> Assessment:
    """Of the table that would be exported now."""
    beliefs, plan = auditor.beliefs, course.read(auditor.beliefs.store)
    whole = len(beliefs.labels) <= auditor.columns.room
    covered, found = list(beliefs.labels) if whole else auditor.covered(plan), _kept.get(auditor)
    if found is None or found[:2] != (beliefs.changes.sum, covered):
        found = _kept[auditor] = _measure(auditor, covered)
    grades, asked = found.labels, plan.among(beliefs.labels)
    if plan.goal:
        grades = [
            replace(grade, goal=_standing(evidence, len(beliefs.taught(label)[0]), plan.goal))
            for label, grade, evidence in zip(covered, grades, found.evidence, strict=True)
        ]
    drawn = {beliefs.key(*draw[:2]) for draw in auditor.outstanding()}
    with beliefs.store.transaction() as db:
        disputed = list(conflicts.disputed_labels(db).values())
    return Assessment(
        items=len(beliefs.pool.items),
        waiting=beliefs.pool.waiting,
        answers=beliefs.count(),
        audit_skipped=len(drawn & beliefs.skipped.keys()),
        disputed=disputed,
        goal=plan.goal,
        focus=[beliefs.labels[label] for label in asked if len(asked) < len(beliefs.labels)],
        task=plan.task,
        overall=found.overall,
        labels=grades,
        folders=found.folders,
        left_out=len(beliefs.labels) - len(covered),
    )


def _measure(auditor: Auditor, labels: list[int]) -> Measured:
    beliefs, numbers = auditor.beliefs, numbering()
    places = np.fromiter((numbers[i.name.rpartition("/")[0]] for i in beliefs.pool.items), np.intp)
    evidence, grades, folders = [], [], []
    for label, sure, yes, likely in _columns(auditor, labels):
        name = beliefs.labels[label]
        found, confirmed = auditor.evidence(label, exact=True), float((sure & yes).sum())
        if found.confirmed != confirmed:  # a frame may have a no of its own in a burst with a yes
            found = replace(found, confirmed=confirmed)
        grade = _grade(name, found, int((yes & ~sure).sum()))
        evidence.append(found)
        grades.append(grade)
        if 1 < len(numbers) <= MOST_FOLDERS:
            rest = likely * (grade.count.best - confirmed) / (likely.sum() or 1)
            sums = (
                np.bincount(places, each).tolist() for each in (None, sure & yes, yes & ~sure, rest)
            )
            folders += [
                FolderCount(folder, name, size, int(sure_), int(guessed), round(more, 1))
                for folder, size, sure_, guessed, more in zip(numbers, *sums, strict=True)
            ]
    return Measured(
        beliefs.changes.sum,
        labels,
        evidence,
        _grade(None, Evidence.pool(evidence), sum(grade.guessed for grade in grades)),
        grades,
        sorted(folders, key=lambda count: count.folder),
    )


def _columns(auditor: Auditor, labels: list[int]) -> Iterator[tuple[int, Bools, Bools, Floats]]:
    """For each label, by item: which have an answer, the table's yeses, and the rest's chances."""
    beliefs, rows = auditor.beliefs, auditor.beliefs.item_rows
    held, frames = (defaultdict[int, dict[int, bool]](dict) for _ in range(2))
    for (row, _), answer in beliefs.held.items():
        held[answer.label][row] = answer.reply == "yes"
    in_bursts = np.flatnonzero(np.isin(rows, list(beliefs.pool.frames)))
    for n, answer in beliefs.own_answers(in_bursts):
        if answer.reply != "skip":
            frames[answer.label][in_bursts[n]] = answer.reply == "yes"
    auditor.columns.renew(labels)
    for label in labels:
        chances, yes, sure = auditor.columns.get(label)
        chances[list(beliefs.pool.blank)] = 0
        sure[list(held[label])], yes[list(held[label])] = True, list(held[label].values())
        sure, yes = sure[rows], yes[rows]
        sure[list(frames[label])], yes[list(frames[label])] = True, list(frames[label].values())
        yield label, sure, yes, chances[rows].astype(float) * ~sure


def _grade(label: str | None, evidence: Evidence, guessed: int) -> Grade:
    found, believed = goals.shown(evidence), goals.by_model(evidence)

    def share(place: int) -> Figure:
        value, low, high = interval = found[place]
        if goals.settled(interval):
            return Figure(value, low, high, believed[place])
        more = goals.answers_to_settle(evidence, found._fields[place])
        return Figure(None, low, high, believed[place], more)

    value, low, high = found.items
    count = Figure(value if high - low <= 2 * COUNTED * value else None, low, high, believed[3])
    shares = share(0), share(1), share(2)
    return Grade(label, *shares, count, round(evidence.confirmed), guessed, evidence.answers)


def _standing(evidence: Evidence, taught: int, goal: Goal) -> Standing:
    verdict = goals.verdict(evidence, *goal)
    return Standing(
        verdict,
        goals.answers_to_probable(evidence, taught, *goal) if verdict == "open" else 0,
        goals.answers_to_verify(evidence, *goal) if verdict != "verified" else 0,
    )
