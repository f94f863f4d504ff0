"""Imports in the log. Each is one action, made in one transaction and undone whole."""

import json
from datetime import datetime
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np

from alcore.errors import AlcoreError
from alcore.formats.columns import Column
from alcore.formats.found import Found
from alcore.formats.labels import check
from alcore.formats.replies import WORDS
from alcore.project import agreement, labels, log, matching, merging, plans
from alcore.project.agreement import Agreement
from alcore.project.matching import Matched
from alcore.project.plans import Choices, Plan, Statements, Summary
from alcore.project.standing import LIVE, live, numbers, originals
from alcore.project.store import Store
from alcore.words import count, some, storable

_BLOCK = 200_000
_WORD = "CASE value & 3 " + " ".join(f"WHEN {n} THEN '{w}'" for n, w in enumerate(WORDS)) + " END"


class Import(NamedTuple):
    #: Counts from 1, undone imports too, so that it never changes.
    number: int
    file: str
    time: str
    answers: int
    #: The labels that it added and that the project still has.
    labels: list[str]
    #: With the answers that the project had then.
    agreement: list[Agreement]

    @property
    def when(self) -> str:
        """In this computer's time zone."""
        return f"{datetime.fromisoformat(self.time).astimezone():%Y-%m-%d %H:%M}"


class Undone(NamedTuple):
    what: Import
    #: Of the labels that it added, those that stay since they have other answers by now.
    kept_labels: list[str]

    def sentence(self) -> str:
        text = f"Took back {count(self.what.answers, 'answer')} from {self.what.file}."
        kept = set(self.kept_labels)
        if gone := [label for label in self.what.labels if label not in kept]:
            text += f" Labels removed with it: {some(gone, 8)}."
        if self.kept_labels:
            text += f" Labels kept, since they are in use: {some(self.kept_labels, 8)}."
        return text


def preview(store: Store, matched: Matched, choices: Choices) -> Summary:
    with store.transaction() as db:
        summary = plans.make(db, matched, choices).summary
    if summary.added_labels:
        check([*store.labels.values(), *summary.added_labels])
    return summary


def apply(store: Store, matched: Matched, choices: Choices) -> Summary:
    """Store what the file adds. If that is nothing, the log stays as it is."""
    adding = matching.labels(matched, store.labels, choices.add_labels).new
    with store.revise() if adding else store.transaction(write=True) as db:
        plan = plans.make(db, matched, choices)
        require_sense(matched, plan.summary)
        if plan.summary.answers or plan.summary.conflicts:
            _store(db, matched, plan, choices.annotator)
    return plan.summary


def require_items(matched: Matched) -> None:
    """Refuse a file none of whose names fits one item."""
    if len(matched.items) and not (matched.items > 0).any():
        example = next(iter(matched.names.values()))
        if matched.found.checksums:
            raise AlcoreError(
                f"{matched.file} is a prediction about items that the project does not hold; add "
                "their source first."
            )
        if ambiguous := matched.typed(matching.SEVERAL):
            raise AlcoreError(
                f"Names in {matched.file} such as {ambiguous[0]} fit several items; give each "
                f"one's path under the folder, such as {example}."
            )
        raise AlcoreError(
            f"{matched.file} names none of the project's items: it has "
            f"{matched.typed(matching.NONE)[0]} where {example} would fit; check the file, or "
            "choose its item column."
        )


def require_sense(matched: Matched, summary: Summary) -> None:
    """Refuse a file that is unclear, or of which nothing at all fits."""
    require_items(matched)
    fitting = summary.answers + summary.same + summary.differing + summary.contradictory
    if summary.unknown_labels and not fitting:
        raise AlcoreError(
            f"None of the labels in {matched.file} ({some(summary.unknown_labels)}) is the "
            "project's; rename them, or take them with --add-labels."
        )
    if must_say_unmarked(summary):
        raise AlcoreError(
            f"{matched.file} marks only yeses, so the rest could be no or unknown; say which with "
            "--unmarked no or --unmarked unknown."
        )


def must_say_unmarked(summary: Summary) -> bool:
    """Other tools' formats have a way to say no, so in them what is unmarked is unknown."""
    return bool(summary.unmarked) and summary.format == "sheet" and not summary.unmarked_means


def standing(store: Store) -> list[Import]:
    """The imports that are not undone, oldest first."""
    with store.transaction() as db:
        return list(_standing(db).values())


def undo(store: Store, number: int | None) -> Undone:
    """Take back the import of this number, or the last. What it replaced stands again."""
    revising = any(found.labels for found in standing(store))
    with store.revise() if revising else store.transaction(write=True) as db:
        known = {found.number: (key, found) for key, found in _standing(db).items()}
        if not known:
            raise AlcoreError("This project has no import to undo.")
        if number is not None and number not in known:
            raise AlcoreError(
                f"There is no import {number}; choose {some(list(map(str, known)), 9)}."
            )
        key, found = known[max(known) if number is None else number]
        log.undo(db, key)
        merging.catch_up(db)
        added = labels.find_all(db, found.labels)
        used = set(live(db, of=list(added.values())).label.tolist()) if added else set()
        unused = [name for name, label in added.items() if label not in used]
        for name in unused[: len(labels.current(db)) - 1]:  # a project keeps at least one
            labels.remove(db, added.pop(name))
    return Undone(found, list(added))


def _standing(db: Connection) -> dict[str, Import]:
    """By the key of its action."""
    names = labels.current(db)
    rows = db.execute(
        f"SELECT {LIVE}, key, action, labels, file, time, answers "
        "FROM imports JOIN actions ON actions.id = action ORDER BY action"
    )
    return {
        key: Import(
            number,
            file,
            time,
            answers,
            [str(names[n]) for n in json.loads(added) if n in names],
            agreement.of_import(db, action),
        )
        for number, (stands, key, action, added, file, time, answers) in enumerate(rows, start=1)
        if stands
    }


def _store(db: Connection, matched: Matched, plan: Plan, author: str) -> None:
    answers, conflicts = plan.answers, plan.conflicts
    added = list(labels.add(db, plan.new_labels.values()).values())
    for ids in (answers.labels, conflicts.labels) if added else ():
        first = min(plan.new_labels)
        ids[ids >= first] = np.array(added)[ids[ids >= first] - first]
    action = log.start_import(db)
    record = action, storable(matched.file), plan.summary.answers, json.dumps(added)
    db.execute("INSERT INTO imports VALUES (?, ?, ?, ?)", record)
    db.execute("PRAGMA cache_size = -100000")  # spilling pages would shut readers out meanwhile
    firsts = originals(db)
    audited = firsts[numbers(db, "answers WHERE chance NOT NULL", "item")[0]]
    for start in range(0, len(answers.items), _BLOCK):
        _insert(db, action, matched.found, author, answers.take(slice(start, start + _BLOCK)))
    drawn = answers.items[np.isin(firsts[answers.items], audited)]
    log.keep_chances(db, action, set(drawn.tolist()))
    _insert(db, action, matched.found, author, plan.retiring)
    db.executemany(
        "INSERT INTO conflicts (action, item, label, answer, given_by, given_at) "
        f"VALUES ({action}, ?, ?, ?, ?, nullif(trim(?), ''))",
        zip(*_columns(matched.found, author, conflicts), strict=True),
    )
    agreement.record(db, action, plan.agreement)


def _insert(db: Connection, action: int, found: Found, author: str, answers: Statements) -> None:
    if found.annotators is None and found.times is None and found.chances is None:
        # As one list of numbers they go in twice as fast as row by row.
        packed = answers.items << 26 | answers.labels << 2 | answers.replies
        db.execute(
            "INSERT INTO answers (action, given_by, item, label, answer) "
            f"SELECT ?, ?, value >> 26, value >> 2 & 0xFFFFFF, {_WORD} FROM json_each(?)",
            (action, author or None, json.dumps(packed.tolist())),
        )
        return
    chances = np.nan if found.chances is None else found.chances[answers.places]
    db.executemany(
        "INSERT INTO answers (action, item, label, answer, given_by, given_at, chance) "
        f"VALUES ({action}, ?, ?, ?, ?, nullif(trim(?), ''), ?)",
        zip(
            *_columns(found, author, answers),
            np.where(answers.places >= 0, chances, np.nan).tolist(),  # SQLite makes NULL of NaN
            strict=True,
        ),
    )


def _columns(found: Found, author: str, said: Statements) -> list[list[Any]]:
    """The item, label and reply of each statement, who gave it, and when."""

    def cells(column: Column | None, blank: str | None) -> Any:
        if column is None:
            return [blank] * len(said.places)
        values = column.take(said.places).map(lambda cell: cell if cell.strip() else blank or cell)
        return np.where(said.places >= 0, values, np.array(blank, object)).tolist()

    return [
        said.items.tolist(),
        said.labels.tolist(),
        Column(WORDS, said.replies).cells(),
        cells(found.annotators, author or None),
        cells(found.times, None),
    ]
