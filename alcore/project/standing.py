"""Which of the log's answers count, worked out on whole arrays: an import can bring millions.

For each pair it is the latest yes or no about the file or a copy of it; failing that, the latest
skip. Latest is by when it was given, since a browser may deliver an answer long after.
"""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alcore.formats.replies import SKIP, UNKNOWN, WORDS

Numbers = NDArray[np.int64]
LIVE = "actions.key NOT IN (SELECT key FROM undone)"
LABELS = "(SELECT id FROM labels WHERE NOT removed)"
SECOND_LOOKS = "(SELECT * FROM answers WHERE action IN (SELECT action FROM reviews))"

_REPLY = (
    "CASE answer " + " ".join(f"WHEN '{word}' THEN {n}" for n, word in enumerate(WORDS)) + " END"
)
COPIES = """
    SELECT :item UNION SELECT id FROM items
    WHERE digest = (SELECT digest FROM items WHERE id = :item)
"""
_ABOUT = f"WHERE item IN ({COPIES})"
_MANY = 2000  # answers


class Standing(NamedTuple):
    """An entry of each for every answer, oldest first. Replies are as in `formats.replies`."""

    id: Numbers
    action: Numbers
    item: Numbers
    label: Numbers
    reply: Numbers

    def take(self, places: NDArray[np.intp]) -> "Standing":
        return Standing(*(column[places] for column in self))


class Position(NamedTuple):
    """How far the log has been read."""

    action: int = 0
    undo: int = -1


def load(
    db: Connection,
    item: int | None = None,
    of: Sequence[int] | None = None,
    firsts: Numbers | None = None,
) -> Standing:
    """The answers that stand: of all items, or of one; `of` these labels, or of all in use.

    `firsts` are the `originals`, if the caller has them.
    """
    given = live(db, item, of)
    among = "" if item is None else f"WHERE id IN (SELECT action FROM answers {_ABOUT})"
    # The plus keeps SQLite from walking the whole index of times to order one item's few actions.
    order = "time" if item is None else "+time"
    rows = db.execute(f"SELECT id FROM actions {among} ORDER BY {order}, id", {"item": item})
    by_time = np.fromiter((action for (action,) in rows), np.int64)
    ranks = np.argsort(by_time)
    ranks = ranks[np.searchsorted(by_time[ranks], given.action)]
    if item is None and firsts is None:
        firsts = originals(db)
    pairs = pair_keys(0 * given.item if firsts is None else firsts[given.item], given.label)
    winners = last_of_each(pairs, given.id, (given.reply != SKIP) * len(by_time) + ranks)
    return given.take(winners[np.argsort(given.id[winners])])


def live(
    db: Connection, item: int | None = None, of: Sequence[int] | None = None, table: str = "answers"
) -> Standing:
    """As `load`, but all that are not undone, whether or not they stand. In no order."""
    about = "" if item is None else _ABOUT
    packing = f"(item << 26) | (label << 2) | {_REPLY}"
    ids, actions, packed = numbers(db, f"{table} {about}", "id", "action", packing, item=item)
    given = Standing(ids, actions, packed >> 26, packed >> 2 & (1 << 24) - 1, packed & 3)
    among = "" if item is None else f"AND id IN (SELECT action FROM {table} {about})"
    (undone,) = numbers(db, f"actions WHERE NOT {LIVE} {among}", "id", item=item)
    named = "" if item is None else f"WHERE id IN (SELECT label FROM {table} {about})"
    wanted = numbers(db, f"{LABELS} {named}", "id", item=item)[0] if of is None else of
    kept = np.isin(given.label, np.array(wanted, np.int64), kind="table")
    return given.take(np.flatnonzero(kept & ~np.isin(actions, undone, kind="table")))


def position(db: Connection) -> Position:
    return Position._make(
        db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0]
        for table in ("actions", "undone")
    )


def changed(db: Connection, since: Position) -> list[int] | None:
    """The items whose answers may have changed. None where it is better to read them all again.

    That is after `_MANY` changes, and after an import is undone, which may carry older answers
    to merged labels.
    """
    if since.undo < 0:
        return None
    undone = "SELECT actions.id FROM undone CROSS JOIN actions USING (key) WHERE undone.id > :undo"
    if db.execute(f"SELECT 1 FROM imports WHERE action IN ({undone})", since._asdict()).fetchone():
        return None
    rows = db.execute(
        "SELECT item FROM answers WHERE action > :action UNION ALL "
        f"SELECT item FROM answers WHERE action IN ({undone}) LIMIT {_MANY}",
        since._asdict(),
    ).fetchall()
    return None if len(rows) == _MANY else list(dict.fromkeys(item for (item,) in rows))


def copies(db: Connection, item: int) -> list[int]:
    """The ids of the items with this one's content, its own among them, in rising order."""
    return sorted(copy for (copy,) in db.execute(COPIES, {"item": item}))


def with_copies(db: Connection, items: Iterable[int]) -> list[int]:
    """Those of the items that have a copy."""
    return [item for item in items if len(copies(db, item)) > 1]


def originals(db: Connection) -> Numbers:
    """By an item's id: the id of the first item with the same content."""
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM items").fetchone()
    firsts = np.arange(last + 1)
    groups = "SELECT group_concat(id) FROM items WHERE digest NOT NULL GROUP BY digest"
    for (group,) in db.execute(f"{groups} HAVING count(*) > 1"):
        ids = list(map(int, group.split(",")))
        firsts[ids] = min(ids)
    return firsts


def pair_keys(items: Numbers, labels: Numbers) -> Numbers:
    return items << 24 | labels


def last_of_each(keys: Numbers, *ranks: NDArray[Any]) -> NDArray[np.intp]:
    """For each distinct key, in rising order, its place of highest rank. The last rank decides."""
    order = np.lexsort((*ranks, keys))
    return order[np.flatnonzero(np.diff(keys[order], append=-1))]


def look_up(known: Numbers, values: NDArray[np.integer[Any]], keys: Numbers) -> Numbers:
    """For each of the `keys`, the value at its place among the `known` ones, or `UNKNOWN`."""
    known = np.append(known, np.iinfo(np.int64).max)
    order = np.argsort(known)
    places = order[np.searchsorted(known[order], keys)]
    return np.where(known[places] == keys, np.append(values, UNKNOWN)[places], UNKNOWN)


def numbers(db: Connection, table: str, *columns: str, item: int | None = None) -> list[Numbers]:
    """Whole columns of integers. As one text each they leave SQLite five times as fast as rows."""
    joined = ", ".join(f"group_concat({column})" for column in columns)
    texts = db.execute(f"SELECT {joined} FROM {table}", {"item": item}).fetchone()
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]
