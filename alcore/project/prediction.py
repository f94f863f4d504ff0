"""Labelling items from outside a project by what it has learned."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from alcore.errors import AlcoreError
from alcore.formats import table
from alcore.formats.replies import UNKNOWN
from alcore.places import home
from alcore.project import bursts, facts, guesses, intake, vectors
from alcore.project.beliefs import Beliefs
from alcore.project.pool import blanks, group, merged
from alcore.project.store import FILE, OWN, Item, Store
from alcore.project.survey import Survey
from alcore.project.vectors import Stored


@dataclass(frozen=True)
class Predicted:
    #: How many rows the table has.
    items: int
    #: How many of them have each label.
    found: dict[str, int]
    #: A ``{"name": ..., "reason": ...}`` for each item that got no row.
    unreadable: list[dict[str, str]]
    #: Sentences on how the source was read.
    notes: list[str]


class _Read(NamedTuple):
    #: The unreadable ones too.
    items: list[Item]
    vectors: Stored
    #: The readable ones' last columns.
    facts: dict[str, list[str]]


def predict(
    store: Store,
    beliefs: Beliefs,
    found: Survey,
    file: Path,
    encode: Callable[..., None],
) -> Predicted:
    """`encode` is `encoding.encode`, with all but its store and `known` given."""
    given = store.encoder == OWN and found.form == "table"
    with _workroom(store, found) as folder:
        read = _given(found) if given else _encoded(store, found, folder, encode)
        return _write(store, beliefs, found, read, file)


def _write(store: Store, beliefs: Beliefs, found: Survey, read: _Read, file: Path) -> Predicted:
    everything, stored, extra = read
    if not (items := [item for item in everything if not item.problem]):
        raise AlcoreError(
            f"No {store.kind} in {found.path} can be read, as {everything[0].name}: "
            f"{everything[0].problem}; choose another source."
        )
    names, labels = [item.name for item in items], list(beliefs.labels.values())
    extra[table.CHECKSUM] = [table.checksum(item.digest or b"") for item in items]
    written = table.write(file, names, labels, _guess(beliefs, items, stored), extra)
    return Predicted(
        len(items),
        written.found,
        [{"name": item.name, "reason": item.problem} for item in everything if item.problem],
        [*found.notes, *intake.language_notes(store, found), *written.notes],
    )


def _given(found: Survey) -> _Read:
    """A table with the user's own vectors, of which nothing is left to read."""
    items = [Item(n, e.path, e.digest, e.problem) for n, e in enumerate(found.entries)]
    given = ((e.digest, e.vector) for e in found.entries if e.digest and e.vector is not None)
    return _Read(items, Stored.of(given), {})


@contextmanager
def _workroom(store: Store, found: Survey) -> Iterator[Path]:
    """A folder that outlives an interruption, with the vectors that have been made by then."""
    key = hashlib.sha256(store.encoder.encode() + os.fsencode(found.path)).hexdigest()[:16]
    folder = home() / ".predicting" / key
    with ExitStack() as stack:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.with_suffix(".lock"), timeout=0))
        except OSError:  # a read-only home, or another prediction from the same source
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="alcore-")))
        for old in folder.glob(f"{FILE}*"):
            old.unlink()
        yield folder
        shutil.rmtree(folder, ignore_errors=True)


def _encoded(store: Store, found: Survey, folder: Path, encode: Callable[..., None]) -> _Read:
    """The items go through a project of their own, to be read just as the others were."""
    scratch, known = intake.create_like(store, folder, found), vectors.load(store)
    vectors.load(scratch)  # which throws away any that were damaged since an interrupted call
    encode(scratch, known=known.keys())
    bursts.regroup(scratch, bursts.gap(store))
    items = scratch.items()
    extra = facts.extra_columns(scratch, [item for item in items if not item.problem])
    wanted = {item.digest for item in items}
    old = ((digest, known[digest]) for digest in known if digest in wanted)
    return _Read(items, Stored.of(chain(vectors.load(scratch).items(), old)), extra)


def _guess(beliefs: Beliefs, items: list[Item], stored: Stored) -> Iterator[table.Block]:
    """What the project holds already is labelled as it is there, answers and all."""
    rows, shown, frames = group(items)
    raw = merged([item.digest or b"" for item in shown], frames, stored)
    blank, features = blanks(raw), beliefs.pool.to_features(raw)
    item_rows = np.fromiter(rows.values(), np.intp)
    places = {item.digest: place for place, item in enumerate(beliefs.pool.items)}
    there = np.array([places.get(item.digest, -1) for item in items])
    for part in guesses.parts(len(items), len(beliefs.labels)):
        known, new = there[part] >= 0, item_rows[part][there[part] < 0]
        probabilities = np.zeros((len(part), len(beliefs.labels)))
        if len(new):
            probabilities[~known] = beliefs.learner.predict(features[new])
        probabilities[np.isin(item_rows[part], blank)] = np.nan
        replies = np.full(probabilities.shape, UNKNOWN, np.int8)
        block = table.Block(probabilities, beliefs.learner.decide(probabilities), replies)
        for ours, theirs in zip(block, guesses.of_items(beliefs, there[part][known]), strict=True):
            ours[known] = theirs
        yield block
