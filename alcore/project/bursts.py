"""Pictures that a camera took in one burst, which can be asked about as one event."""

from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import groupby

from alcore.errors import AlcoreError, UnreadableError
from alcore.items.pictures import capture_time
from alcore.project import source
from alcore.project.store import Item, Store

GAP = 5  # seconds from one frame to the next, unless the user says otherwise
MAX_GAP = 3600
MAX_FRAMES = 12  # more can't be judged at a glance, so a longer burst is cut

Counting = Callable[[int, int], None]


def gap(store: Store) -> int | None:
    """The longest pause within a burst, in seconds. None if bursts are off."""
    return int(store.setting("bursts") or 0) or None


def any_found(store: Store) -> bool:
    with store.transaction() as db:
        return bool(db.execute("SELECT 1 FROM items WHERE event IS NOT NULL").fetchone())


def check_gap(kind: str, seconds: int | None) -> None:
    if seconds is not None and kind != "picture":
        raise AlcoreError(f"Only pictures come in bursts, and these are {kind}s; leave that off.")
    if seconds is not None and not 1 <= seconds <= MAX_GAP:
        raise AlcoreError(f"The pause within a burst is from 1 to {MAX_GAP:,} seconds; give one.")


def regroup(store: Store, seconds: int | None, progress: Counting = lambda *_: None) -> None:
    """Switch bursts on or off, or bring new items into them. No answer is touched."""
    check_gap(store.kind, seconds)
    items = [item for item in store.items() if not (item.problem or item.absent)] if seconds else []
    folders = {n: found.path for n, found in store.sources().items()}
    times = {}
    for done, item in enumerate(unread := [i for i in items if not (i.digest or i.taken)]):
        progress(done, len(unread))
        try:
            times[item.id] = capture_time(source.locate(folders[item.source], item.path))
        except UnreadableError:
            continue
    events = find(
        (item._replace(taken=times.get(item.id, item.taken)) for item in items), seconds or 0
    )
    before = {item.id: item.event for item in store.items() if item.event}
    if (events, seconds) == (before, gap(store)):
        return
    with store.revise() as db:
        db.execute("INSERT OR REPLACE INTO settings VALUES ('bursts', ?)", (str(seconds or 0),))
        db.execute("UPDATE items SET event = NULL WHERE event IS NOT NULL")
        db.executemany("UPDATE items SET taken = ?2 WHERE id = ?1", times.items())
        db.executemany("UPDATE items SET event = ?2 WHERE id = ?1", events.items())


def find(items: Iterable[Item], seconds: int) -> dict[int, int]:
    """For each picture that is in a burst, the id of the burst's first one.

    A burst keeps to one folder, since two cameras may well fire at the same moment.
    """

    def place(item: Item) -> tuple[int, str]:
        return item.source, item.path.rpartition("/")[0]

    timed = sorted((i for i in items if i.taken), key=lambda i: (place(i), i.taken, i.name))
    runs: list[list[int]] = []
    for _, together in groupby(timed, place):
        last = None
        for item in together:
            time = datetime.fromisoformat(item.taken or "")
            if not last or (time - last).total_seconds() > seconds or len(runs[-1]) == MAX_FRAMES:
                runs.append([])
            runs[-1].append(item.id)
            last = time
    return {item: run[0] for run in runs if len(run) > 1 for item in run}


def frames(store: Store, item: int) -> list[int]:
    """The ids of the pictures that can be shown of this one's burst, in the order taken."""
    with store.transaction() as db:
        rows = db.execute(
            "SELECT id FROM items WHERE id = ?1 OR event = (SELECT event FROM items WHERE id = ?1) "
            "AND problem IS NULL ORDER BY taken, name",
            (item,),
        )
        return [frame for (frame,) in rows]
