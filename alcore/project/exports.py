"""A project's table and answers, gathered for the formats that they are written in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from alcore.errors import AlcoreError
from alcore.formats import answers, coco, disk, huggingface, jsons, label_studio, prodigy, sheets
from alcore.formats import table as table_format
from alcore.formats.columns import Column
from alcore.formats.found import Found
from alcore.formats.jsons import Labelled
from alcore.formats.reading import TOOLS
from alcore.formats.replies import UNKNOWN
from alcore.project import facts, guesses, source, standing, views
from alcore.project import labels as project_labels
from alcore.project.encoding import Progress, Report
from alcore.project.replies import Replies
from alcore.project.store import Item, Store
from alcore.words import some

if TYPE_CHECKING:
    from alcore.project.beliefs import Beliefs

FORMATS = ("table", "answers", *TOOLS)
#: The usual ending of each format's file. A Hugging Face export is a folder.
SUFFIXES = {"label-studio": ".json", "prodigy": ".jsonl", "coco": ".json"}


def check_target(target: Path, format: str, sources: Iterable[Path]) -> None:
    """Refuse, before any long work, a name that this format should not be written over."""
    if format not in FORMATS:
        raise AlcoreError(f'There is no format "{format}" to export; choose {", ".join(FORMATS)}.')
    if format == "huggingface":
        huggingface.check_target(target)
    elif format in SUFFIXES:
        disk.check_target(target, list(dict.fromkeys([SUFFIXES[format], *jsons.SUFFIXES])))
    else:
        sheets.check_target(target)
    # Copies of the items inside their own folder would later be taken for new ones.
    for path in sources:
        if target == path or (format == "huggingface" and target.is_relative_to(path)):
            raise AlcoreError(
                f"{path} is a source, which is never changed; write to another place."
            )
    if not target.parent.is_dir():
        raise AlcoreError(f"{target} can't be written, as there is no such folder; choose another.")


def write_table(
    beliefs: "Beliefs", target: Path, extra: Mapping[str, Sequence[str]], report: Report
) -> list[str]:
    names, labels = [item.name for item in beliefs.pool.items], list(beliefs.labels.values())

    def blocks() -> Iterator[table_format.Block]:
        for part in guesses.parts(len(names), len(labels)):
            if len(part) < len(names):
                report(Progress("Writing", int(part[0]), len(names)))
            yield guesses.of_items(beliefs, part)

    return table_format.write(target, names, labels, blocks(), extra).notes


def write(store: Store, target: Path, format: str, report: Report) -> list[str]:
    """Any format but the table. Returns sentences on what it can't hold."""
    if format == "answers":
        answers.write(target, standing_answers(store))
        return []
    copies = format == "huggingface" and store.kind == "picture"
    whole, lost = _labelled(store, present=copies)
    notes = (
        [f"Left out, since their files are gone, replaced or unreadable: {some(lost)}."]
        if lost
        else []
    )
    if format == "huggingface":
        huggingface.write(target, whole, lambda n: report(Progress("Copying", n, len(whole.items))))
    else:
        writers = {"label-studio": label_studio.write, "prodigy": prodigy.write, "coco": coco.write}
        writers[format](target, whole)
    several = whole.picture and len(store.sources()) > 1 and format != "huggingface"
    if several and (common := source.common_folder(store)):
        notes.append(f"The pictures' paths are those under {common}, which holds every source.")
    if format == "coco" and (unknown := coco.unknown(whole)):
        notes.append(
            f"Unknown pairs ({unknown:,}) have no annotation, which most COCO readers take for a "
            "no; the real noes are in neg_category_ids."
        )
    return notes


def standing_answers(store: Store) -> Found:
    """Oldest first, each with who gave it and when, be that here or before an import."""
    with store.transaction() as db:
        found = standing.load(db)
        items = dict(db.execute("SELECT id, name FROM items"))
        labels = {label: str(name) for label, name in project_labels.current(db).items()}
        stamps = {
            n: (who, time) for n, who, time in db.execute("SELECT id, annotator, time FROM actions")
        }
        own = db.execute(
            "SELECT id, given_by, given_at, chance FROM answers "
            "WHERE coalesce(given_by, given_at, chance) NOT NULL"
        ).fetchall()
    ids = np.array([row[0] for row in own], np.int64)
    stands = np.flatnonzero(np.isin(ids, found.id))
    places, rows = np.searchsorted(found.id, ids[stands]), [own[n] for n in stands.tolist()]
    chances = np.full(len(found.id), np.nan)
    chances[places] = [row[3] for row in rows]

    def stamp(part: int) -> Column:
        column = _named({action: both[part] for action, both in stamps.items()}, found.action)
        said = np.array([row[1 + part] is not None for row in rows], bool)
        given = Column.of(row[1 + part] for row in rows if row[1 + part] is not None)
        column.codes[places[said]] = len(column.values) + given.codes
        return Column([*column.values, *given.values], column.codes)

    replies = found.reply.astype(np.int8)
    about = _named(items, found.item), _named(labels, found.label)
    return Found("answers", *about, replies, stamp(0), stamp(1), chances)


def _named(names: dict[int, str], ids: standing.Numbers) -> Column:
    distinct, codes = np.unique(ids, return_inverse=True)
    return Column([names[n] for n in distinct.tolist()], codes)


def _labelled(store: Store, *, present: bool) -> tuple[Labelled, list[str]]:
    """Every readable item, or only those `present`; and the names of answered ones left out.

    Identical files each get the answers.
    """
    everything, sources = store.items(), store.sources()
    with store.transaction() as db:
        replies = Replies(db)
    items, lost = list[Item](), list[str]()
    # Another tool would put a replaced picture's answers on the one that has its path now.
    held = {(i.source, i.path) for i in everything if store.kind == "picture" and not i.absent}
    for item in everything:
        if not (item.problem or (item.absent and (present or (item.source, item.path) in held))):
            items.append(item)
        elif (replies.rows(np.array([item.id])) != UNKNOWN).any():
            lost.append(item.name)

    @cache
    def folder(number: int) -> Path:
        return source.reach(store, sources[number])

    @cache
    def cells() -> dict[int, str]:
        with store.transaction() as db:
            return dict(db.execute("SELECT item, text FROM contents"))

    def picture(row: int) -> Path:
        return source.locate(folder(items[row].source), items[row].path, items[row].digest)

    def text(row: int) -> str:
        item = items[row]
        if store.kind != "document" or (item.absent and item.id not in cells()):
            return item.name
        return cells().get(item.id) or views.text(store, item.id) or ""

    whole = Labelled(
        [item.name for item in items],
        source.addresses(store, items),
        list(replies.labels.values()),
        replies.rows(np.array([item.id for item in items], np.int64)),
        picture if store.kind == "picture" else None,
        text,
        facts.extra_columns(store, items),
    )
    return whole, lost
