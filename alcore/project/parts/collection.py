"""A project's items: making it, adding to it, and how it stands."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from alcore.errors import AlcoreError
from alcore.formats import labels as labels_format
from alcore.formats import truth as truth_format
from alcore.formats.labels import fold
from alcore.project import conflicts, encoding, exports, guides, intake, moving, vectors
from alcore.project.bursts import GAP, check_gap, gap, regroup
from alcore.project.parts.base import Base, PathLike, absolute
from alcore.project.store import FILE, OWN, Kind, Store
from alcore.project.survey import Choices, survey

if TYPE_CHECKING:  # it loads scipy, which `alcore status` should not wait for
    from alcore.project.prediction import Predicted


class Reading(TypedDict, total=False):
    """How to read a source, where that can't be told from the source itself."""

    id_column: str | None
    text_columns: str | Sequence[str]
    #: A file with the user's own vector for each of the source's pictures or texts.
    vectors: PathLike | None


@dataclass(frozen=True)
class Status:
    #: Readable items, encoded or not.
    items: int
    encoded: int
    #: Answers that stand: `yes` + `no` + `skipped`.
    answers: int
    yes: int
    no: int
    skipped: int
    labels: list[str]
    labels_with_no_yes: list[str]
    #: A ``{"name": ..., "reason": ...}`` for each.
    unreadable: list[dict[str, str]]
    #: The first of `sources`.
    source: str
    sources: list[str]
    kind: Kind
    #: How many the items come to when a burst counts as one. None if bursts are off.
    events: int | None
    #: Pairs on which an import disagrees, and that nobody has settled.
    conflicts: int


class Collection(Base):
    @classmethod
    def create(
        cls,
        path: PathLike,
        source: PathLike,
        labels: str | Iterable[str],
        *,
        truth: PathLike | None = None,
        kind: Kind | None = None,
        bursts: int | None = None,
        thorough: bool = False,
        encode: bool = True,
        cluster: str | None = None,
        **reading: Unpack[Reading],
    ) -> Self:
        """Make a project from a folder of pictures or documents, a table of texts, or vectors.

        `kind` settles a folder that holds both, and `bursts` is as in `set_bursts`. With
        `thorough`, pictures get the slower, full graph. Calling it again in the same way goes on
        where an interrupted call ended.
        """
        folder, place = absolute(path), absolute(source)
        names = (
            labels_format.parse(labels) if isinstance(labels, str) else labels_format.check(labels)
        )
        choices = replace(_choices(reading), kind=kind, labels=names)
        if (folder / FILE).exists():
            project = cls.open(folder)
            if not _is_made_from(project.store, place, choices, thorough=thorough):
                raise AlcoreError(
                    f"{folder} holds another project already; open that, or choose a new folder."
                )
            project.notes = [] if truth is None else project.set_truth(truth)
        else:
            found, known = survey(place, choices), None
            # Before anything is made, so that faulty input leaves nothing behind.
            check_gap(found.kind, bursts)
            if thorough and (found.kind != "picture" or found.dimensions):
                raise AlcoreError(
                    "Only pictures that alcore encodes can be read thoroughly; leave that out."
                )
            if truth is not None:
                items = [entry.path for entry in found.entries]
                known = truth_format.read(absolute(truth), items, names, folder=place.name)
            project = cls(intake.create(folder, found, names, thorough=thorough))
            project.notes = [*found.notes, *(project._keep(known) if known else [])]
        if bursts is not None:
            project.set_bursts(bursts)
        if encode:
            project.encode(cluster=cluster)
        return project

    def add(
        self,
        source: PathLike,
        *,
        encode: bool = True,
        progress: encoding.Report | None = None,
        cluster: str | None = None,
        **reading: Unpack[Reading],
    ) -> intake.Added:
        """Add a source's items, or what a known source has gained. Every answer is kept."""
        found = intake.survey_for(self.store, absolute(source), _choices(reading))
        added = intake.add(self.store, found)
        if self.bursts:
            self.set_bursts(self.bursts, progress=progress)
        if encode:
            self.encode(progress=progress, cluster=cluster)
        return added

    def predict(
        self,
        source: PathLike,
        file: PathLike,
        *,
        model_dir: PathLike | None = None,
        progress: encoding.Report | None = None,
        cluster: str | None = None,
        **reading: Unpack[Reading],
    ) -> "Predicted":
        """Label other items by what was learned, and write their `table`. None is added.

        Calling it again in the same way goes on where an interrupted call ended.
        """
        from alcore.project import prediction

        exports.check_target(absolute(file), "table", [absolute(source), *self.sources])
        found = intake.survey_for(self.store, absolute(source), _choices(reading))
        self.encode(model_dir=model_dir, progress=progress, cluster=cluster)
        return prediction.predict(
            self.store,
            self._believe(self._whole_pool(progress)),
            found,
            absolute(file),
            partial(
                encoding.encode,
                workers=os.cpu_count() or 1,
                model_dir=None if model_dir is None else absolute(model_dir),
                report=progress or (lambda _: None),
                cluster=cluster,
            ),
        )

    def move_source(self, source: PathLike, old: PathLike | None = None) -> None:
        """Say where a source is now. Which one is told from its items, or by its `old` place."""
        moving.move(self.store, absolute(source), None if old is None else absolute(old))

    @property
    def bursts(self) -> int | None:
        return gap(self.store)

    def set_bursts(
        self, seconds: int | None = GAP, *, progress: encoding.Report | None = None
    ) -> None:
        """Ask about pictures taken at most `seconds` apart as one event; with None, singly."""
        report = progress or (lambda _: None)
        regroup(self.store, seconds, lambda *n: report(encoding.Progress("Finding bursts", *n)))

    def add_example(self, label: str, picture: PathLike) -> None:
        """Teach a label with a picture from outside, which is never asked about or exported."""
        guides.add_example(self.store, self.store.label_id(label), absolute(picture))

    def remove_example(self, label: str, name: str) -> None:
        """Take back the label's examples that came from a file of this name."""
        wanted = self.store.label_id(label), name
        found = [e for e in guides.examples(self.store) if (e.label, e.name) == wanted]
        if not found:
            raise AlcoreError(f'"{label}" has no example named {name}; check its spelling.')
        for example in found:
            guides.remove_example(self.store, example)

    @property
    def examples(self) -> list[tuple[str, str]]:
        """The label and the file's name of each example from outside."""
        labels = self.store.labels
        return [(labels[example.label], example.name) for example in guides.examples(self.store)]

    def set_truth(self, file: PathLike) -> list[str]:
        """Measure accuracy against this file. Returns sentences on whatever did not match."""
        return self._keep(self._read_truth(file))

    def status(self) -> Status:
        have = vectors.digests(self.store)
        with self.store.transaction() as db:
            readable = "FROM items WHERE problem IS NULL"
            digests = [digest for (digest,) in db.execute(f"SELECT digest {readable}")]
            unreadable = db.execute(
                "SELECT name, problem FROM items WHERE problem NOT NULL"
            ).fetchall()
            (events,) = db.execute(
                "SELECT count(DISTINCT event) + count(*) - count(event) " + readable
            ).fetchone()
            disputed = db.execute("SELECT 1 FROM conflicts").fetchone()
        tally = self._log.tally()
        return Status(
            items=len(digests),
            encoded=sum(map(have.__contains__, digests)),
            answers=tally.yes + tally.no + tally.skipped,
            labels=self.labels,
            **tally._asdict(),
            unreadable=[{"name": name, "reason": reason} for name, reason in unreadable],
            source=str(self.source),
            sources=list(map(str, self.sources)),
            kind=self.kind,
            events=events if self.bursts else None,
            conflicts=len(conflicts.Queue(self.store, self._log)) if disputed else 0,
        )

    def _keep(self, truth: truth_format.Truth) -> list[str]:
        self.store.set_truth(self._cells(truth))
        return truth.notes


def _choices(reading: Reading) -> Choices:
    if unknown := reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    columns, own = reading.get("text_columns", ()), reading.get("vectors")
    return Choices(
        id_column=reading.get("id_column"),
        text_columns=[columns] if isinstance(columns, str) else list(columns),
        vectors=None if own is None else absolute(own),
    )


def _is_made_from(store: Store, place: Path, choices: Choices, *, thorough: bool) -> bool:
    first = next(iter(store.sources().values()))
    asked = [choices.id_column] if choices.id_column else [], choices.text_columns
    made = [first.columns.get("id_column", "")], first.columns.get("text_columns", [])
    return (
        (first.path, list(store.labels.values())) == (place, choices.labels)
        and choices.kind in (None, store.kind)
        and (store.encoder == intake.THOROUGH or not thorough)
        and (store.encoder == OWN or not choices.vectors)
        and all(
            not one or list(map(fold, one)) == list(map(fold, other))
            for one, other in zip(asked, made, strict=True)
        )
    )
