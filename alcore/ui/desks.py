"""A desk for each open project: its one learner, shared by all tabs, and its encoding."""

import heapq
import logging
import random
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from alcore.errors import AlcoreError
from alcore.project import background, curves, encoding, recent
from alcore.project.log import Log
from alcore.project.pool import Pool
from alcore.project.project import Project
from alcore.project.store import FILE, Item
from alcore.ui.dealing import Call, Dealer, Handout
from alcore.ui.launch import wishes

if TYPE_CHECKING:
    from alcore.project.auditor import Auditor
    from alcore.project.beliefs import Beliefs
    from alcore.project.gauge import Gauge
    from alcore.project.questions import Questions

GROWTH = 1.3  # the learner is rebuilt when they have grown by this factor: O(items) work in all
REST = 2  # the audit's slow work pauses for this many times as long as it works
HEAD_START = 3.0  # seconds for which loading waits for a page to show the bookmarked questions


class Desk:
    def __init__(self, project: Project) -> None:
        self.project, self.key, self.log = project, recent.key(project.store), Log(project.store)
        #: Set once there is a learner to ask.
        self.ready = threading.Event()
        self.dealer = Dealer(project.store)
        #: Loading gives a page `HEAD_START` to show the bookmarked questions, unless this is set.
        self.wanted = threading.Event()
        #: Where the encoding is, while it runs.
        self.progress: encoding.Progress | None = None
        #: Why the encoding stopped, if it failed.
        self.problem: str | None = None
        self._questions: Questions | None = None
        self._gauge: Gauge | None = None
        self._built_from = 0
        self._lock, self._building = threading.Lock(), threading.RLock()
        self._keeper: threading.Thread | None = None
        self._tending = self._unread = False

    @property
    def busy(self) -> bool:
        return self._keeper is not None and self._keeper.is_alive()

    def prepare(self, model_dir: Path | None = None) -> None:
        """Build the learner and finish the encoding, in the background."""
        with self._lock:
            if not self.busy:
                self.problem = None
                self._keeper = threading.Thread(
                    target=self._keep, args=(model_dir or wishes.model_dir,), daemon=True
                )
                self._keeper.start()

    def refresh(self) -> None:
        """Follow a change of the items, the labels or the method, made by any process."""
        if self._stale():
            with self._building:
                if self._stale():
                    self.rebuild()
            if encoding.pending(self.project.store):
                self.prepare()

    def rebuild(self) -> None:
        """Swap in a learner for all that is encoded by now. The old one serves until then."""
        from alcore.project.beliefs import Beliefs
        from alcore.project.gauge import Gauge
        from alcore.project.questions import Questions

        with self._building:
            pool = Pool.load(self.project.store)
            if len(pool.items) < (
                encoding.FIRST if pool.waiting and not self.ready.is_set() else 1
            ):
                return
            questions = Questions(Beliefs(self.project.store, pool))
            questions.auditor.columns.tended = True
            questions.warm_up()
            gauge = Gauge(questions.beliefs)
            with self._lock:
                self._questions, self._gauge, self._built_from = questions, gauge, len(pool.items)
                self._take_reading(questions)
        self.ready.set()

    @contextmanager
    def reading(self) -> "Iterator[Beliefs]":
        """The beliefs as of the last answer. Questions wait until the block ends."""
        with self.auditing() as auditor:
            yield auditor.beliefs

    @contextmanager
    def auditing(self) -> "Iterator[Auditor]":
        self.refresh()
        with self._lock:
            if self._questions is None:
                raise AlcoreError(self.problem or "The model is getting ready; try again shortly.")
            self._questions.beliefs.catch_up()
            yield self._questions.auditor

    def hand_out(self, call: Call) -> Handout:
        self.refresh()
        with self._lock:
            if (asking := self._questions) is None:
                self.wanted.set()
                return Handout(self.dealer.from_last_time(call))
            self._take_reading(asking)
            return self.dealer.deal(asking, call)

    def find(self, text: str, n: int) -> list[Item]:
        """Items that can be asked about and have this text in their name; with none, any."""
        if (asking := self._questions) is None:
            return []
        pool, typed = asking.beliefs.pool, _fold(text.strip())
        items = [item for item in pool.items if pool.rows[item.id] not in pool.closed]
        if not typed:
            return random.sample(items, min(n, len(items)))
        found = (item for item in items if typed in _fold(item.name))
        return heapq.nsmallest(n, found, key=lambda item: (len(item.name), item.name))

    def _stale(self) -> bool:
        asking = self._questions
        return asking is not None and asking.beliefs.pool.revision != self.project.store.revision()

    def _take_reading(self, asking: "Questions") -> None:
        """In a large pool it is left for a spare moment, so that questions don't wait for it."""
        if not asking.auditor.columns.large:
            self._record(asking)
            return
        asking.beliefs.catch_up()
        self._unread = True
        if not self._tending:
            self._tending = True
            threading.Thread(target=self._tend, daemon=True).start()

    def _record(self, asking: "Questions") -> None:
        last, self._unread = self.log.last_action(), False
        asking.beliefs.catch_up()
        assert self._gauge
        reading = self._gauge.reading()
        audited = asking.auditor.band() if reading.measured is None else None
        with suppress(AlcoreError):  # a project that can't be written can still be looked at
            curves.record(self.project.store, last, reading, audited)

    def _tend(self) -> None:
        """Take readings and do the audit's slow work, with the lock free most of the time."""
        while True:
            with self._lock:
                start, self._tending = time.monotonic(), False
                assert self._questions
                with suppress(AlcoreError):
                    if self._unread:
                        self._record(self._questions)
                    self._tending = self._questions.auditor.work()
                if not self._tending:
                    return
                spent = time.monotonic() - start
            time.sleep(REST * spent)

    def _keep(self, model_dir: Path | None) -> None:
        store = self.project.store
        if self.dealer.bookmarked:
            self.wanted.wait(HEAD_START)
            self.wanted.set()
        try:
            revision: object = object()
            while revision != (revision := store.revision()):  # more may be added meanwhile
                if not self.ready.is_set() or self._stale():
                    self.rebuild()
                if encoding.pending(store):
                    background.encode(self.project.path, model_dir=model_dir, report=self._advance)
                    self.rebuild()
            if not self.ready.is_set():
                Pool.load(store).require_items()
        except AlcoreError as error:
            self.problem = str(error)
        except Exception:
            logging.getLogger(__name__).exception("Preparing %s failed", self.project.path)
            self.problem = (
                "Something went wrong in getting ready; your answers are saved, so try again."
            )
        finally:
            self.progress = None

    def _advance(self, progress: encoding.Progress) -> None:
        self.progress = progress
        enough = max(encoding.FIRST, GROWTH * self._built_from)
        if encoding.is_reading(progress) and enough <= progress.done < progress.total:
            self.rebuild()


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


_desks: dict[str, Desk] = {}
_opening = threading.Lock()


def of(project: Project) -> Desk:
    with _opening:
        key = recent.key(project.store)
        if key not in _desks:
            recent.remember(project.store)
            _desks[key] = Desk(project)
            _desks[key].prepare()
        return _desks[key]


def find(key: str) -> Desk:
    """The desk that a page or a card names, which may be from before a restart or a move."""
    if key in _desks and (_desks[key].project.path / FILE).exists():
        return _desks[key]
    for folder in recent.whereabouts(key):
        if (folder / FILE).exists():
            project = Project.open(folder)
            if recent.same_project(key, recent.key(project.store)):
                return of(project)
    raise AlcoreError("That project is not where it was; open it from the Projects page.")


def close(key: str) -> None:
    """Forget a desk whose project has been put away."""
    _desks.pop(key, None)
