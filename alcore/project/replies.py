"""The replies that stand, as a table in memory that is brought up to date item by item."""

from collections.abc import Iterable
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from alcore.formats.replies import UNKNOWN, WORDS
from alcore.project import labels, standing
from alcore.project.standing import Numbers


class Replies:
    def __init__(self, db: Connection) -> None:
        self.position = standing.position(db)
        self._revision = _revision(db)
        self.labels = {label: str(name) for label, name in labels.current(db).items()}
        self._ids = np.array(list(self.labels), np.int64)
        #: By an item's id: the id of the first item with the same content.
        self.originals = standing.originals(db)
        found = standing.load(db, firsts=self.originals)
        answered, rows = np.unique(self.originals[found.item], return_inverse=True)
        # By an original's id: its row of the table. Those with no answer share the first.
        self._rows, self._used = np.zeros(len(self.originals), np.intp), len(answered) + 1
        self._rows[answered] = np.arange(1, self._used)
        self._table = np.full((self._used, len(self.labels)), UNKNOWN, np.int8)
        columns = np.searchsorted(self._ids, found.label)
        self._table[rows + 1, columns] = found.reply
        #: (labels, replies): how many of each stand.
        self.counts = np.zeros((len(self.labels), len(WORDS)), np.int64)
        np.add.at(self.counts, (columns, found.reply), 1)
        # A file that has yet to be read may turn out to be a copy of another.
        self._unread = _unread(db)

    def follow(self, db: Connection) -> bool:
        """Take in what has changed. False if that is so much that a new table is quicker."""
        now, changed = standing.position(db), standing.changed(db, self.position)
        if changed is None or _revision(db) != self._revision:
            return False
        unread = _unread(db) if self._unread else set()
        self._reload(db, {*changed, *standing.with_copies(db, self._unread - unread)})
        self.position, self._unread = now, unread
        return True

    def rows(self, items: Numbers) -> NDArray[np.int8]:
        """(items, labels)"""
        return self._table[self._rows[self.originals[items]]]

    def pairs(self, items: Numbers, labels: Numbers | int) -> NDArray[np.int8]:
        rows = self._rows[self.originals[items]]
        return np.asarray(self._table[rows, np.searchsorted(self._ids, labels)])

    def _reload(self, db: Connection, items: Iterable[int]) -> None:
        for copies in {tuple(standing.copies(db, item)) for item in items}:
            for item in copies:
                row = self._table[self._rows[item]]
                columns = np.flatnonzero(row != UNKNOWN)
                self.counts[columns, row[columns]] -= 1
                row[columns], self.originals[item] = UNKNOWN, copies[0]
            found = standing.load(db, copies[0])
            if len(columns := np.searchsorted(self._ids, found.label)):
                self._own_row(copies[0])[columns] = found.reply
                self.counts[columns, found.reply] += 1

    def _own_row(self, item: int) -> NDArray[np.int8]:
        if not self._rows[item]:
            if self._used == len(self._table):
                more = (0, 16 + self._used // 4), (0, 0)
                self._table = np.pad(self._table, more, constant_values=UNKNOWN)
            self._rows[item], self._used = self._used, self._used + 1
        return np.asarray(self._table[self._rows[item]])


def _revision(db: Connection) -> object:
    return db.execute("SELECT value FROM settings WHERE name = 'revision'").fetchone()


def _unread(db: Connection) -> set[int]:
    return set(standing.numbers(db, "items WHERE digest IS NULL", "id")[0].tolist())
