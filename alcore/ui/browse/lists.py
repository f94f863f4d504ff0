"""What each view of the Browse page lists, as tiles in JSON."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from alcore.project import history, imports, retiring, slips, views
from alcore.project.agreement import with_total
from alcore.project.catalogue import GRID, Catalogue, Cell, Filter
from alcore.project.conflicts import Conflict, Queue
from alcore.project.search import Words
from alcore.project.store import Item
from alcore.ui.desks import Desk

if TYPE_CHECKING:
    from alcore.project.beliefs import Beliefs

Json = dict[str, Any]
REVIEWED = 12  # tiles that are shown at once for a second look
CHIPS = 4  # labels that a tile names
MOST_SLIPS = 120  # the list is to be short, and it fills up again

_catalogues = WeakKeyDictionary[Desk, Catalogue]()


class Listing(NamedTuple):
    tiles: list[Json]
    #: How many there are in all, or None where they have not been counted.
    total: int | None
    more: bool
    #: What only this view has.
    extra: Json | None = None


def catalogue_of(desk: Desk, beliefs: "Beliefs") -> Catalogue:
    if desk not in _catalogues or _catalogues[desk].pool is not beliefs.pool:
        _catalogues[desk] = Catalogue(desk.project.store, desk.log, beliefs.pool)
    return _catalogues[desk]


def _items(desk: Desk, asked: Json, label: int | None, skip: int) -> Listing:
    like = asked.get("like") and int(asked["like"])
    low, high = map(float, asked["belief"]) if label else (0, 1)
    order = (asked["order"] or None) if label else None
    value, source = asked["value"], asked["source"] or None
    wanted = Filter(label, value, source, (low, high), str(asked["words"]), like, order)
    with desk.reading() as beliefs:
        catalogue = catalogue_of(desk, beliefs)
        found, whole = catalogue.select(beliefs, wanted, skip + GRID + 1)
        places = found[skip : skip + GRID]
        cells = catalogue.table(beliefs, places)
    ids, tiles, words = list(catalogue.pool.labels), [], Words(wanted.words)
    chosen = [ids.index(label)] if label else []
    for n, place in enumerate(places.tolist()):
        held = np.flatnonzero(cells.values[n])
        held = held[np.argsort(-cells.probabilities[n, held], kind="stable")]
        columns = list(dict.fromkeys([*chosen, *held.tolist()]))
        chips = [cell_json(cells.one((n, c), "", ""), ids[c]) for c in columns[:CHIPS]]
        tile = _tile(desk, catalogue.items[place], label, words)
        tiles.append(tile | {"chips": chips, "further": max(0, len(columns) - CHIPS)})
    waiting = {"waiting": catalogue.pool.waiting}
    return Listing(tiles, len(found) if whole else None, skip + GRID < len(found), waiting)


def _grid(desk: Desk, asked: Json, label: int | None, _: int) -> Listing:
    if label is None:
        raise LookupError(label)
    with desk.reading() as beliefs:
        catalogue = catalogue_of(desk, beliefs)
        found = catalogue.candidates(beliefs, label, asked["order"] or "likeliest")
        cells = catalogue.column(beliefs, label)
        followers = retiring.followers(catalogue, beliefs, label)
    # What could not be shown is not answered, and so would come first in every grid.
    unshown = np.isin(catalogue.ids[found], list(map(int, asked["avoid"])))
    found = found[np.argsort(unshown, kind="stable")]
    tiles = [
        _tile(desk, catalogue.items[place], label)
        | cell_json(cells.one(place, "", ""), label)
        | {"followers": followers.get(catalogue.items[place].id, [])}
        for place in found[:GRID].tolist()
    ]
    return Listing(tiles, len(found), False, {"guessed": int(cells.values[found].sum())})


def _slips(desk: Desk, _: Json, label: int | None, skip: int) -> Listing:
    with desk.reading() as beliefs:
        doubted = slips.find(catalogue_of(desk, beliefs), beliefs)
        found = list(islice((s for s in doubted if label in (None, s.label_id)), MOST_SLIPS))
    tiles = [
        _pair(desk, slip.item_id, slip.label_id) | {"answer": slip.answer, "doubt": slip.doubt}
        for slip in found[skip : skip + REVIEWED]
    ]
    return Listing(tiles, len(found), skip + REVIEWED < len(found))


def _conflicts(desk: Desk, _: Json, label: int | None, skip: int) -> Listing:
    store = desk.project.store
    queue = Queue(store, desk.log)
    found = np.flatnonzero(queue.pairs[:, 1] == label) if label else np.arange(len(queue))
    places = found[skip : skip + REVIEWED].tolist()
    tiles = [
        _pair(desk, *queue.pairs[place].tolist()) | {"voices": voices_json(conflict)}
        for place, conflict in zip(places, queue.describe(places), strict=True)
    ]
    agreements = [
        {"file": one.file, "when": one.when, "rows": list(map(asdict, with_total(one.agreement)))}
        for one in reversed(imports.standing(store))
        if one.agreement
    ]
    return Listing(tiles, len(found), skip + REVIEWED < len(found), {"agreements": agreements})


def _history(desk: Desk, asked: Json, label: int | None, skip: int) -> Listing:
    store, who = desk.project.store, str(asked["annotator"])
    found = history.latest(store, REVIEWED + 1, skip, label=label, annotator=who)
    tiles = [g._asdict() | _pair(desk, g.item_id, g.label_id) for g in found[:REVIEWED]]
    return Listing(tiles, None, len(found) > REVIEWED)


def cell_json(cell: Cell, label: int) -> Json:
    return {
        "label": label,
        "value": cell.value,
        "probability": cell.probability,
        "answer": cell.answer,
    }


def voices_json(conflict: Conflict) -> list[Json]:
    return [voice._asdict() for voice in (conflict.standing, *conflict.against) if voice]


def _pair(desk: Desk, item: int, label: int) -> Json:
    return _tile(desk, desk.project.store.item(item), label) | {"label": label}


def _tile(desk: Desk, item: Item, label: int | None, words: Words | None = None) -> Json:
    glimpse = views.glimpse(desk.project.store, item, label, words or Words(""))
    return {"item": item.id, "name": item.name, **glimpse}


VIEWS: dict[str, Callable[[Desk, Json, int | None, int], Listing]] = {
    "items": _items,
    "grid": _grid,
    "slips": _slips,
    "conflicts": _conflicts,
    "history": _history,
}
