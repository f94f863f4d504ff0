"""The answers, in a log that only grows.

An action is what one key press or one call does: it gives one answer or several, and is undone
whole, but for any that is first set apart. Each has a key of its sender's choosing, so sending it
twice stores it once.
"""

import json
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import numpy as np

from alcore.errors import AlcoreError
from alcore.formats.replies import NO, SKIP, WORDS, YES
from alcore.project import annotator, draws, standing
from alcore.project.replies import Replies
from alcore.project.standing import COPIES, LABELS, LIVE
from alcore.project.standing import Position as Position
from alcore.project.store import Store

Reply = Literal["yes", "no", "skip"]
REPLIES: tuple[Reply, ...] = ("yes", "no", "skip")


def as_reply(answer: bool | Reply) -> Reply:
    if isinstance(answer, str) and answer in REPLIES:
        return answer
    if answer in (True, False):
        return "yes" if answer else "no"
    raise AlcoreError(f'{answer!r} is not an answer; give True, False, "yes", "no" or "skip".')


def _now() -> datetime:
    return datetime.now(UTC)


def _text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Action:
    """Answers about `item`, by label, given when `label` was the question, or the whole item."""

    item: int
    label: int | None
    answers: Mapping[int, Reply]
    gain: float | None = None
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    time: datetime = field(default_factory=_now)
    #: Answers about further items, such as the rest of a burst: by item, then by label.
    others: Mapping[int, Mapping[int, Reply]] = field(default_factory=dict)
    #: For an audit question, the chance that the pair had of being drawn.
    chance: float | None = None


@dataclass(frozen=True)
class Edit:
    """Answers by (item, label) that no question asked for: a grid of them, or a correction."""

    answers: Mapping[tuple[int, int], Reply]
    #: Whether they come of a second look, at a doubted answer or at a conflict.
    review: bool = False
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    time: datetime = field(default_factory=_now)
    #: The (item, label) pairs whose audit answers retire with it.
    retires: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True)
class Undo:
    """Takes back the action with this key, even one that has yet to arrive."""

    key: str
    time: datetime = field(default_factory=_now)
    #: An (item, label), to take back only that one of its answers.
    only: tuple[int, int] | None = None


class Answer(NamedTuple):
    action: int
    item: int
    label: int
    reply: Reply
    annotator: str
    time: str
    chance: float | None


class Past(NamedTuple):
    """An action that can still be undone."""

    id: int
    key: str
    item: int
    name: str
    label: int | None
    gain: float | None


class Tally(NamedTuple):
    """Counts of the answers that stand."""

    yes: int
    no: int
    skipped: int
    labels_with_no_yes: list[str]


class Changes(NamedTuple):
    position: Position
    #: The items whose earlier answers are to be dropped, copies included. None for all.
    stale: list[int] | None
    #: The answers that stand about those items, oldest first.
    answers: list[Answer]


class Log:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._replies: Replies | None = None
        self._lock = threading.Lock()

    def append(self, entries: Sequence[Action | Edit | Undo]) -> None:
        """Return only when all the entries are on the disk."""
        with self._store.transaction(write=True) as db:
            floor = _floor(db)
            for entry in entries:
                time = max(floor, _text(entry.time))
                if isinstance(entry, Undo):
                    key = _set_apart(db, entry.key, *entry.only) if entry.only else entry.key
                    undo(db, key, time)
                elif isinstance(entry, Edit):
                    _insert_edit(db, entry, time)
                else:
                    _insert(db, entry, time)

    def standing(self, item: int | None = None) -> list[Answer]:
        """The answer that counts for each pair, oldest first: of all items, or of one."""
        with self._store.transaction() as db:
            return standing_answers(db, item)

    @contextmanager
    def replies(self) -> Iterator[Replies]:
        """The replies that stand now, for this thread alone. Only the first use reads them all."""
        with self._lock:
            with self._store.transaction() as db:
                kept, self._replies = self._replies, None  # a failure must not leave half a change
                self._replies = kept if kept and kept.follow(db) else Replies(db)
            yield self._replies

    def tally(self) -> Tally:
        with self.replies() as replies:
            yes, no, skipped = replies.counts.sum(axis=0)[[YES, NO, SKIP]].tolist()
            found = zip(replies.labels.values(), replies.counts[:, YES], strict=True)
            return Tally(yes, no, skipped, [name for name, yeses in found if not yeses])

    def changes(self, since: Position) -> Changes:
        """What has been answered and undone since. The cost follows the change, not the log."""
        with self._store.transaction() as db:
            now, changed = standing.position(db), standing.changed(db, since)
            if changed is None:
                return Changes(now, None, standing_answers(db))
            groups = dict.fromkeys(tuple(standing.copies(db, item)) for item in changed)
            answers = [answer for group in groups for answer in standing_answers(db, group[0])]
        answers.sort(key=lambda answer: answer.action)
        return Changes(now, [item for group in groups for item in group], answers)

    def latest(self, n: int) -> list[Past]:
        """The last actions that are not undone, newest first. No import or edit is among them."""
        with self._store.transaction() as db:
            rows = db.execute(
                "SELECT actions.id, key, item, name, label, gain "
                f"FROM actions JOIN items ON items.id = item WHERE {LIVE} "
                f"AND (label IS NULL OR label IN {LABELS}) ORDER BY actions.id DESC LIMIT ?",
                (n,),
            )
            return list(map(Past._make, rows))

    def last_key(self) -> str | None:
        """The key of the last action that is not undone, be it an edit. Imports are passed over."""
        with self._store.transaction() as db:
            row = db.execute(
                f"SELECT key FROM actions WHERE {LIVE} AND id NOT IN (SELECT action FROM imports) "
                f"AND (label IS NULL OR label IN {LABELS}) ORDER BY id DESC"
            ).fetchone()
        return str(row[0]) if row else None

    def last_action(self) -> int:
        """The id of the last action that is not undone, be it an import; 0 if there is none."""
        with self._store.transaction() as db:
            row = db.execute(f"SELECT id FROM actions WHERE {LIVE} ORDER BY id DESC").fetchone()
        return int(row[0]) if row else 0

    def latest_undone(self, n: int) -> list[str]:
        with self._store.transaction() as db:
            rows = db.execute("SELECT key FROM undone ORDER BY id DESC LIMIT ?", (n,))
            return [key for (key,) in rows]


def undo(db: sqlite3.Connection, key: str, time: str | None = None) -> None:
    insert = "INSERT OR IGNORE INTO undone (key, time) VALUES (?, ?)"
    db.execute(insert, (key, time or _text(_now())))


def _set_apart(db: sqlite3.Connection, key: str, item: int, label: int) -> str:
    """Move one of an action's answers to an action of its own, and return the key of that.

    A merged label's answer takes along those of its parts, from which it would follow again.
    If it was the action's only answer about the item, what followed from it goes with it too.
    """
    rows = db.execute(
        "WITH RECURSIVE parts(id) AS ("
        "VALUES (?3) UNION SELECT labels.id FROM labels JOIN parts ON merged_into = parts.id) "
        "SELECT id, item = ?2 AND label IN parts FROM answers "
        "WHERE action = (SELECT id FROM actions WHERE key = ?1)",
        (key, item, label),
    ).fetchall()
    if all(moves for _, moves in rows):
        return key
    new = db.execute(
        "INSERT OR IGNORE INTO actions (key, annotator, time) "
        "SELECT ?, annotator, time FROM actions WHERE key = ?",
        (apart := f"{key} {item} {label}", key),
    )
    moved = [(new.lastrowid, answer) for answer, moves in rows if moves and new.rowcount]
    db.executemany("UPDATE answers SET action = ? WHERE id = ?", moved)
    db.executemany(
        "WITH old AS (SELECT id FROM actions WHERE key = ?3) "
        "INSERT OR IGNORE INTO carried SELECT carried.answer, ?1 "
        "FROM answers JOIN carried ON carried.answer = answers.id "
        "WHERE item = ?2 AND carried.action IN old AND NOT EXISTS (SELECT 1 FROM answers "
        "WHERE item = ?2 AND action IN old AND id NOT IN (SELECT answer FROM carried))",
        [(new.lastrowid, item, key)] * new.rowcount,
    )
    return apart


def start_import(db: sqlite3.Connection) -> int:
    """The id of a new action about no one pair, whose answers replace all before them."""
    insert = "INSERT INTO actions (key, annotator, time) VALUES (?, ?, ?) RETURNING id"
    values = uuid.uuid4().hex, annotator.name(), _floor(db) or _text(_now())
    return int(db.execute(insert, values).fetchone()[0])


def _floor(db: sqlite3.Connection) -> str:
    """If the clock has been set back, a new answer must still replace an old one."""
    (last,) = db.execute("SELECT coalesce(max(time), '') FROM actions").fetchone()
    return str(last) if last > _text(_now()) else ""


def _insert(db: sqlite3.Connection, action: Action, time: str) -> None:
    new = db.execute(
        "INSERT OR IGNORE INTO actions (key, item, label, gain, annotator, time) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (action.key, action.item, action.label, action.gain, annotator.name(), time),
    )
    if new.rowcount:
        asked, chances = (action.item, action.label), {action.label: action.chance}
        pairs = {
            (item, label): reply
            for item, answers in {**action.others, action.item: action.answers}.items()
            for label, reply in answers.items()
        }
        # The pair that was asked comes last: the learner continues the run of the last it is told.
        db.executemany(
            "INSERT INTO answers (action, item, label, answer, chance) VALUES (?, ?, ?, ?, ?)",
            [
                (new.lastrowid, *pair, pairs[pair], chances.get(pair[1]))
                for pair in sorted(pairs, key=lambda pair: pair == asked)
            ],
        )
        keep_chances(db, new.lastrowid, {item for item, _ in pairs})


def _insert_edit(db: sqlite3.Connection, edit: Edit, time: str) -> None:
    labels = {label for _, label in edit.answers}
    new = db.execute(
        "INSERT OR IGNORE INTO actions (key, label, annotator, time) VALUES (?, ?, ?, ?)",
        (edit.key, labels.pop() if len(labels) == 1 else None, annotator.name(), time),
    )
    if new.rowcount:
        db.executemany(
            "INSERT INTO answers (action, item, label, answer) VALUES (?, ?, ?, ?)",
            [(new.lastrowid, *pair, reply) for pair, reply in edit.answers.items()],
        )
        keep_chances(db, new.lastrowid, {item for item, _ in edit.answers})
        draws.retire_pairs(db, edit.retires)
        if edit.review:
            db.execute("INSERT INTO reviews VALUES (?)", (new.lastrowid,))


def keep_chances(db: sqlite3.Connection, action: int | None, items: Iterable[int]) -> None:
    """An audit answer that this action replaces hands it its chance: the pair stays drawn."""
    for item in items:
        latest = db.execute(
            "SELECT answers.label, chance FROM answers CROSS JOIN actions ON actions.id = action "
            f"WHERE answers.item IN ({COPIES}) AND +action < :action AND {LIVE} "
            "ORDER BY answers.id",
            {"item": item, "action": action},
        )
        db.executemany(
            "UPDATE answers SET chance = ?2 "
            "WHERE item = ?3 AND label = ?1 AND +action = ?4 AND chance IS NULL",
            [(label, chance, item, action) for label, chance in dict(latest).items() if chance],
        )


def standing_answers(
    db: sqlite3.Connection, item: int | None = None, of: Sequence[int] | None = None
) -> list[Answer]:
    """As `standing.load` finds them."""
    answers = standing.load(db, item, of)
    actions = json.dumps(np.unique(answers.action).tolist())
    among = "IN (SELECT value FROM json_each(?))"
    rows = db.execute(f"SELECT id, annotator, time FROM actions WHERE id {among}", (actions,))
    stamps = {action: (annotator, time) for action, annotator, time in rows}
    about = "" if item is None else f"AND item IN ({COPIES})"
    audits = f"SELECT id, chance FROM answers WHERE chance NOT NULL {about}"
    chances = dict(db.execute(audits, {"item": item}))
    return [
        Answer(action, about, label, WORDS[reply], *stamps[action], chances.get(answer))
        for answer, action, about, label, reply in zip(*(a.tolist() for a in answers), strict=True)
    ]
