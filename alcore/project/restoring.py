"""Putting a backup in the place of a project's database. What was there is set aside, not lost."""

import re
import shutil
import sqlite3
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from alcore.errors import AlcoreError
from alcore.formats import disk
from alcore.project import backups, layout
from alcore.project.database import DamagedError, is_sound, journal, transaction
from alcore.project.layout import FILE

# Undoing comes first, since it may withdraw the last answers and so free their ids.
_LOG = ("undone", "actions", "answers", "imports")
# These change only with the revision.
_FIXED = ("settings", "sources", "items", "contents", "labels", "examples", "truth")


@dataclass(frozen=True)
class Restored:
    backup: Path
    #: Where the database that it replaced is now. None if there was none.
    set_aside: Path | None
    #: How many later answers were rescued from that one. None if they could not be.
    rescued: int | None

    def sentences(self) -> list[str]:
        made = datetime.fromtimestamp(self.backup.stat().st_mtime)
        said = [f"Restored the backup of {made.day} {made:%B %Y, %H:%M}."]
        if self.rescued is None:
            said.append("Any answer given since then is not in it.")
        elif self.rescued:
            said.append(f"Answers given since then, and rescued: {self.rescued:,}.")
        if self.set_aside:
            said.append(f"The file that it replaced is kept as {self.set_aside.name}.")
        return said


def restore(folder: Path, backup: Path | None) -> Restored:
    """With no `backup` it mends a damaged project from the newest sound one."""
    file = folder / FILE
    damaged = not _is_whole(file)
    if not (damaged or backup):
        raise AlcoreError(
            f"{folder} is not damaged; to go back all the same, name one of the backups that "
            "alcore backup lists."
        )
    chosen = next(filter(_is_whole, [backup] if backup else backups.files(folder)), None)
    if chosen is None:
        raise AlcoreError(
            f"{backup} is no sound backup of a project; choose another."
            if backup
            else f"{folder} holds no sound backup; put back your own copy of the project, or make "
            "a new one and import an export of the answers."
        )
    aside = rescued = None
    with disk.replacing(file) as draft:
        shutil.copyfile(chosen, draft)
        if damaged and file.is_file():
            rescued = _rescue(file, draft)
        with transaction(draft, write=True) as db:  # so that an open app follows
            db.execute("REPLACE INTO settings VALUES ('revision', ?)", (uuid.uuid4().hex,))
        if file.is_symlink() or file.exists():
            aside = file.rename(folder / f"replaced-{datetime.now(UTC):{backups.STAMP}}.sqlite")
        # Left in place, the journal would be played back into the restored file.
        journal(file).unlink(missing_ok=True)
    return Restored(chosen, aside, rescued)


def _is_whole(file: Path) -> bool:
    """Raises if it was made by a newer alcore, or can't be looked at."""
    if file.is_file():
        with suppress(DamagedError), transaction(file) as db:
            layout.settings(db, file)
            return is_sound(db)
    return False


def _rescue(damaged: Path, draft: Path) -> int | None:
    """Carry on the backup's log from the damaged one's, if its end can be read and fits."""
    with (
        suppress(AlcoreError, sqlite3.Error),
        transaction(draft, write=True) as new,
        transaction(damaged) as old,
    ):
        before, settings = backups.contents(new, draft), layout.settings(old, damaged)
        last = new.execute("SELECT id, key FROM actions ORDER BY id DESC").fetchone() or (0, "")
        same = old.execute("SELECT id, key FROM actions WHERE id = ?", last[:1]).fetchone()
        if (settings["id"], settings.get("revision"), same) != (*before[:2], last):
            return None
        for table in _LOG:
            end = new.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()
            rows = old.execute(f"SELECT * FROM {table} WHERE rowid > ?", end)
            _insert(new, "INSERT", table, rows)
        set_apart = old.execute("SELECT action, id FROM answers WHERE action > ?", last[:1])
        new.executemany("UPDATE answers SET action = ? WHERE id = ?", set_apart)
        with suppress(sqlite3.Error):  # an audit may have changed the chances of older answers
            chances = old.execute("SELECT chance, id FROM answers WHERE chance NOT NULL").fetchall()
            new.execute("UPDATE answers SET chance = NULL WHERE chance NOT NULL")
            new.executemany("UPDATE answers SET chance = ? WHERE id = ?", chances)
        for table in re.findall(r"CREATE TABLE (\w+)", layout.schema()):
            if table not in (*_LOG, *_FIXED):
                with suppress(sqlite3.Error):  # such as the curves, which the answers outrank
                    _insert(new, "REPLACE", table, old.execute(f"SELECT * FROM {table}"))
        return backups.contents(new, draft).answers - before.answers
    return None


def _insert(db: sqlite3.Connection, verb: str, table: str, rows: sqlite3.Cursor) -> None:
    marks = ", ".join("?" * len(rows.description))
    db.executemany(f"{verb} INTO {table} VALUES ({marks})", rows)
