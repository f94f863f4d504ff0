"""The project's database: what it is made of. Its answers are in `log`."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, cast

from alcore.errors import AlcoreError
from alcore.project import backups, layout
from alcore.project import labels as label_table
from alcore.project.database import DamagedError, transaction
from alcore.project.standing import LABELS, numbers

FILE = layout.FILE
#: The encoder of a project whose vectors are the user's own.
OWN = "own"

#: What a project's items are. Each is also the word for one of them.
Kind = Literal["picture", "document", "row"]
Form = Literal["folder", "table"]

_ITEM = "id, name, digest, problem, stamp, source, coalesce(path, name), taken, event, absent"


class Source(NamedTuple):
    id: int
    path: Path
    form: Form
    #: How a table was read: its `id_column` and `text_columns`.
    columns: dict[str, Any]


class Item(NamedTuple):
    id: int
    name: str
    #: SHA-256 of the file, once it has been read. Identical files share it.
    digest: bytes | None = None
    #: Why the file can't be read.
    problem: str | None = None
    #: The state of the file when it was read. An unreadable one is tried again when that changes.
    stamp: str | None = None
    source: int = 1
    #: Its name within its source: `name`, less any prefix.
    path: str = ""
    #: When the picture was taken, by the camera's clock, in ISO 8601.
    taken: str | None = None
    #: The first frame of its burst, if it is in one and bursts are on.
    event: int | None = None
    #: Whether its file has been found deleted or replaced.
    absent: bool = False


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / FILE).is_file():
            if backups.files(folder):
                raise DamagedError(folder / FILE, "is missing")
            raise AlcoreError(f"{folder} is not a project; check the path, or make a new project.")
        with transaction(folder / FILE) as db:
            settings = layout.settings(db, folder / FILE)
        backups.heed(folder)
        self.id, self.encoder = settings["id"], settings["encoder"]
        self.kind = cast(Kind, settings["kind"])

    @classmethod
    def create(
        cls,
        folder: Path,
        settings: Mapping[str, str],
        fill: Callable[[sqlite3.Connection], object],
    ) -> Self:
        """Write the database under another name first, so that it is there whole or not at all.

        `settings` name the `kind` and the `encoder`, and `fill` inserts the labels and the items.
        """
        draft = folder / f".{uuid.uuid4().hex}.part"
        settings = {"id": uuid.uuid4().hex, **settings}
        try:
            with transaction(draft, write=True, script=layout.schema()) as db:
                db.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
                fill(db)
            draft.replace(folder / FILE)
        finally:
            draft.unlink(missing_ok=True)
        return cls(folder)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction on this very project, not on another that has since taken its place."""
        gone = AlcoreError(f"The project in {self.folder} is gone; put it back, or plug it in.")
        if not (self.folder / FILE).exists():
            raise gone
        if write:
            backups.heed(self.folder)
        with transaction(self.folder / FILE, write=write) as db:
            layout.require_known(db, self.folder / FILE)
            if db.execute("SELECT value FROM settings WHERE name = 'id'").fetchone() != (self.id,):
                raise gone
            yield db
        if write:
            backups.soon(self.folder)

    @property
    def labels(self) -> dict[int, str]:
        """The names of the labels as they are now, by id. Each use reads the database."""
        with self.transaction() as db:
            return dict(db.execute("SELECT id, name FROM labels WHERE NOT removed ORDER BY id"))

    def label_texts(self) -> dict[int, tuple[str, str]]:
        """Each label's name and description, by id."""
        with self.transaction() as db:
            query = "SELECT id, name, description FROM labels WHERE NOT removed ORDER BY id"
            return {label: (name, text) for label, name, text in db.execute(query)}

    def setting(self, name: str) -> str | None:
        with self.transaction() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else None

    @contextmanager
    def revise(self) -> Iterator[sqlite3.Connection]:
        """A transaction that changes the items or the labels, and so outdates every learner."""
        with self.transaction(write=True) as db:
            yield db
            db.execute(
                "INSERT OR REPLACE INTO settings VALUES ('revision', ?)", (uuid.uuid4().hex,)
            )

    def revision(self) -> str | None:
        """Changes with each `revise`, by any process."""
        return self.setting("revision")

    def sources(self) -> dict[int, Source]:
        """By id, the first first."""
        with self.transaction() as db:
            rows = db.execute("SELECT id, path, form, columns FROM sources ORDER BY id")
            return {n: Source(n, Path(at), form, json.loads(how)) for n, at, form, how in rows}

    def source(self) -> Path:
        """Where the first source is."""
        return next(iter(self.sources().values())).path

    def move_source(self, path: Path, source: int = 1) -> None:
        with self.revise() as db:
            db.execute("UPDATE sources SET path = ? WHERE id = ?", (str(path), source))

    def items(self) -> list[Item]:
        with self.transaction() as db:
            return list(map(Item._make, db.execute(f"SELECT {_ITEM} FROM items ORDER BY id")))

    def item(self, item: int) -> Item:
        """Raises `LookupError` if there is none with this id."""
        with self.transaction() as db:
            row = db.execute(f"SELECT {_ITEM} FROM items WHERE id = ?", (item,)).fetchone()
        if row is None:
            raise LookupError(item)
        return Item._make(row)

    def content(self, item: int) -> tuple[str, str, bytes | None]:
        """The title and text that a table gave an item, and the user's own vector for it."""
        with self.transaction() as db:
            query = "SELECT title, text, vector FROM contents WHERE item = ?"
            return db.execute(query, (item,)).fetchone() or ("", "", None)

    def item_id(self, name: str) -> int:
        with self.transaction() as db:
            row = db.execute("SELECT id FROM items WHERE name = ?", (name,)).fetchone()
        if row is None:
            raise AlcoreError(f'The project has no item "{name}"; check its spelling.')
        return int(row[0])

    def label_id(self, name: str) -> int:
        with self.transaction() as db:
            return label_table.find(db, name)

    def item_name(self, item: int) -> str | None:
        with self.transaction() as db:
            row = db.execute("SELECT name FROM items WHERE id = ?", (item,)).fetchone()
        return str(row[0]) if row else None

    def update_items(self, items: Iterable[Item]) -> None:
        with self.transaction(write=True) as db:
            db.executemany(
                "UPDATE items SET digest = ?, problem = ?, stamp = ?, taken = ? WHERE id = ?",
                ((item.digest, item.problem, item.stamp, item.taken, item.id) for item in items),
            )

    def truth(self, items: Sequence[int] | None = None) -> list[tuple[int, int, bool]]:
        """(item, label, value) for each pair whose truth is known: of these items, or of all."""
        among = "" if items is None else "AND item IN (SELECT value FROM json_each(:items))"
        with self.transaction() as db:
            query = f"SELECT item, label, value FROM truth WHERE +label IN {LABELS} {among}"
            return db.execute(query, {"items": json.dumps(items)}).fetchall()

    def items_with_truth(self) -> list[int]:
        with self.transaction() as db:
            known = f"SELECT 1 FROM truth WHERE item = items.id AND +label IN {LABELS}"
            return sorted(numbers(db, f"items WHERE EXISTS ({known})", "id")[0].tolist())

    def set_truth(self, cells: Sequence[tuple[int, int, bool]]) -> None:
        """Replace the truth. What was measured against another one no longer holds."""
        if set(cells) == set(self.truth()):
            return
        with self.revise() as db:
            db.execute(f"DELETE FROM truth WHERE label IN {LABELS}")
            db.execute("UPDATE readings SET measured = NULL")
            db.executemany("INSERT INTO truth VALUES (?, ?, ?)", cells)
