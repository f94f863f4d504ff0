"""Bringing a source's items into a project. No item is ever renamed, and none loses an answer."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from alcore.encoders import dinov2, language, minilm
from alcore.errors import AlcoreError
from alcore.formats import labels as labels_format
from alcore.formats.records import ROW_NUMBER, MissingColumnError
from alcore.project.additions import Plan, Planner, answered_items
from alcore.project.store import OWN, Store
from alcore.project.survey import Choices, Survey, survey
from alcore.words import count, some

THOROUGH = dinov2.FULL_NAME  # the encoder for those who would rather wait
_LANGUAGE_SAMPLE = 50  # texts


@dataclass(frozen=True)
class Added:
    """What `add` did, by the items' names."""

    new: list[str]
    #: Those of the new ones that got their source's prefix, since their name was taken.
    prefixed: list[str]
    #: Changed since they were read and not yet answered, so they are read again.
    changed: list[str]
    #: Deleted, or changed after an answer. They keep their answers and are not asked again.
    absent: list[str]
    #: Sentences on all this, and on what was assumed or left out.
    notes: list[str]


def create(folder: Path, found: Survey, labels: Sequence[str], *, thorough: bool = False) -> Store:
    """A project in a new or empty folder."""
    _make_room(folder)
    settings: dict[str, str] = {"kind": found.kind}
    if found.dimensions:
        settings |= {"encoder": OWN, "dimensions": str(found.dimensions)}
        settings["features"] = json.dumps(list(found.features))
        given = {labels_format.fold(name): vector for name, vector in found.labels.items()}
        vectors = enumerate(map(given.get, map(labels_format.fold, labels)), start=1)
        settings["label vectors"] = json.dumps({n: vector for n, vector in vectors if vector})
    elif found.kind == "document":
        settings["encoder"] = _text_model(found)
    else:
        settings["encoder"] = THOROUGH if thorough else dinov2.NAME
    return _create(folder, found, labels, settings)


def create_like(store: Store, folder: Path, found: Survey) -> Store:
    """A project with no labels, whose items are encoded as those in `store` are."""
    return _create(folder, found, [], {"kind": store.kind, "encoder": store.encoder})


def _make_room(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = any(not entry.name.startswith(".") for entry in folder.iterdir())
    except OSError as error:
        raise AlcoreError(
            f"The folder {folder} can't be made ({error.strerror}); choose another."
        ) from error
    if taken:
        raise AlcoreError(f"{folder} has other files in it; give the project a new, empty folder.")


def _create(folder: Path, found: Survey, labels: Sequence[str], settings: dict[str, str]) -> Store:
    def fill(db: sqlite3.Connection) -> None:
        db.executemany(
            "INSERT INTO labels (name, description) VALUES (?, ?)",
            ((str(label), labels_format.description(label)) for label in labels),
        )
        Plan(new={entry.path: entry for entry in found.entries}).apply(db, found)

    return Store.create(folder, settings, fill)


def survey_for(store: Store, path: Path, choices: Choices) -> Survey:
    """A source read as this project's others were, or an error if its items don't fit with them."""
    features = json.loads(store.setting("features") or "[]")
    labels = list(store.labels.values())
    choices = replace(choices, kind=store.kind, labels=labels, features=features)
    if (store.encoder == OWN and store.kind != "row") != bool(choices.vectors):
        raise AlcoreError(
            "This project's vectors can't be mixed with your own; leave them out."
            if choices.vectors
            else f"This project learns from your own vectors; give these {store.kind}s theirs."
        )
    found = _as_before(store, path, choices) or survey(path, choices)
    if found.dimensions != int(store.setting("dimensions") or 0):
        raise AlcoreError(
            f"These vectors have {count(found.dimensions, 'dimension')} and the project's have "
            f"{store.setting('dimensions')}; make them in the same way."
        )
    if features and found.features and list(found.features) != features:
        raise AlcoreError(
            f"These vectors' columns are not the project's, {some(features)}; match them."
        )
    return found


def _as_before(store: Store, path: Path, choices: Choices) -> Survey | None:
    """The table read by the columns that were chosen for it before, or else for the last one."""
    tables = {s.path: s.columns for s in store.sources().values() if s.columns}
    if not tables or not path.is_file():
        return None
    how = tables.get(path) or list(tables.values())[-1]
    if path not in tables and how["id_column"] == ROW_NUMBER:  # this one may well have ids
        how = {**how, "id_column": None}
    try:
        return survey(
            path,
            replace(
                choices,
                id_column=choices.id_column or how["id_column"],
                text_columns=choices.text_columns or how.get("text_columns", ()),
            ),
        )
    except MissingColumnError:
        return None


def add(store: Store, found: Survey) -> Added:
    while True:  # files are hashed outside the transaction, so that answers need not wait
        before = store.revision()
        planner = Planner(store, found)
        plan = planner.plan()
        if not plan:
            break
        try:
            with store.revise() as db:
                now = db.execute("SELECT value FROM settings WHERE name = 'revision'").fetchone()
                since = answered_items(db) - planner.answered
                if (now and now[0]) != before or since & {*plan.changed, *plan.dropped}:
                    raise _OvertakenError
                plan.apply(db, found)
            break
        except _OvertakenError:
            continue
    new = [name for name, entry in plan.new.items() if not entry.problem]
    prefixed = [name for name in new if name != plan.new[name].path]
    changed = [planner.items[item].name for item in plan.changed]
    absent = [planner.items[item].name for item, gone in plan.absent.items() if gone]
    said = {
        "Named with a prefix, since other content had the name": prefixed,
        "Changed, and read again": changed,
        "Deleted or replaced, so kept with their answers but not asked again": absent,
    }
    notes = [f"{what}: {some(names)}." for what, names in said.items() if names]
    if new:
        notes += language_notes(store, replace(found, entries=list(plan.new.values())))
    return Added(new, prefixed, changed, absent, [*found.notes, *notes])


def language_notes(store: Store, found: Survey) -> list[str]:
    """A project keeps the text model that was chosen for its first source."""
    if store.encoder != minilm.ENGLISH.name or _text_model(found) == store.encoder:
        return []
    return [
        "Some of these texts are not in English, and this project's model reads only English; "
        "for good guesses about them, make a new project that has them from the start."
    ]


def _text_model(found: Survey) -> str:
    return language.choose(found.sample_texts(_LANGUAGE_SAMPLE)).name


class _OvertakenError(Exception):
    """The project changed while the plan was being made."""
