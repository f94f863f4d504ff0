"""How the table stood after each action, kept so that the curves survive closing the project."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from alcore.project.standing import Numbers, numbers
from alcore.project.store import Store

#: Micro F1 by the audit, and the bounds of its interval.
Band = tuple[float, float, float]
_GIVEN = "SELECT value FROM json_each(?)"


class Reading(NamedTuple):
    #: Bits left in the whole table.
    uncertainty: float
    #: Macro F1 as the model expects it to be.
    estimated: float
    #: Macro F1 against the truth file, if there is one.
    measured: float | None


class Curves(NamedTuple):
    """Each point begins with its number among the actions that stand. 0 is the start."""

    actions: int
    #: The label and the gain of the latest questions.
    gains: list[tuple[int, int | None, float]]
    #: A quick burst of answers shares one.
    readings: list[tuple[int, Reading]]
    bands: list[tuple[int, Band]]


def record(store: Store, action: int, reading: Reading, audited: Band | None = None) -> None:
    """Keep the reading taken after this action; 0 is the start."""
    with store.transaction(write=True) as db:
        db.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", (action, *reading))
        db.execute("DELETE FROM audit_readings WHERE action = ?", (action,))
        if audited:
            db.execute("INSERT INTO audit_readings VALUES (?, ?, ?, ?)", (action, *audited))


def read(store: Store, most: int) -> Curves:
    """At most so many points of each kind, which costs little however long the log is."""
    with store.transaction() as db:
        (every,) = numbers(db, "actions", "id")
        (undone,) = numbers(db, "undone CROSS JOIN actions USING (key)", "actions.id")
        live = np.append(0, np.setdiff1d(every, undone, assume_unique=True))
        live.sort()

        def rows(table: str, key: str, columns: str, among: Numbers) -> list[Any]:
            query = f"SELECT {key}, {columns} FROM {table} WHERE {key} IN ({_GIVEN}) ORDER BY 1"
            found = db.execute(query, (json.dumps(among.tolist()),)).fetchall()
            return [(int(live.searchsorted(row[0])), row) for row in found]

        def thinned(table: str, columns: str) -> list[Any]:
            """Evenly spaced, and always with the last."""
            kept = live[np.isin(live, numbers(db, table, "action")[0])]
            return rows(table, "action", columns, kept[:: -1 - len(kept) // most])

        asked = rows("actions", "id", "label, gain", live[-most:])
        readings = thinned("readings", "uncertainty, estimated, measured")
        bands = thinned("audit_readings", "value, low, high")
    return Curves(
        len(live) - 1,
        [(n, label, gain) for n, (_, label, gain) in asked if gain is not None],
        [(n, Reading(*row[1:])) for n, row in readings],
        [(n, row[1:]) for n, row in bands],
    )


def outline(bands: Sequence[tuple[int, Band]]) -> list[tuple[int, float]]:
    """The path round the intervals: out along their lower bounds, and back along the upper."""
    return [(n, band[1]) for n, band in bands] + [(n, band[2]) for n, band in bands[::-1]]
