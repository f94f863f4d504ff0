"""The questions that were in hand when a project was last used.

A large project takes seconds to load, and these can be answered meanwhile. They are kept beside the
list of recent projects, since nothing is lost with them.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from alcore.errors import AlcoreError
from alcore.places import home
from alcore.project import recent
from alcore.project.log import Log
from alcore.project.store import Store
from alcore.project.turns import Asked


def write(store: Store, questions: Sequence[Asked]) -> None:
    with suppress(OSError):
        file = _file(store)
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.write_text(json.dumps([_stamp(store), questions]), encoding="utf-8")


def read(store: Store) -> list[Asked]:
    """Those that are still open. None are after a change of the items, labels or course."""
    try:
        stamp, rows = json.loads(_file(store).read_bytes())
        questions, log = map(Asked._make, rows if stamp == _stamp(store) else []), Log(store)
        return [q for q in questions if all(a.label != q.label for a in log.standing(q.item))]
    except (OSError, ValueError, TypeError, AlcoreError):  # loading will name any real fault
        return []


def _stamp(store: Store) -> list[str | None]:
    return [store.revision(), store.setting("course")]


def _file(store: Store) -> Path:
    return home() / ".bookmarks" / f"{recent.key(store)}.json"
