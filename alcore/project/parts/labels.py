"""Changing a project's labels. No change loses an answer."""

from collections.abc import Iterable
from typing import NamedTuple

from alcore.errors import AlcoreError
from alcore.formats.labels import Label, fold
from alcore.formats.replies import NO, YES
from alcore.project import labels, merging
from alcore.project.parts.base import Base


class LabelSummary(NamedTuple):
    name: str
    description: str
    yes: int
    no: int
    #: The labels that were merged to make it.
    parts: list[str]


class Labels(Base):
    @property
    def descriptions(self) -> dict[str, str]:
        """Each label's description, or "", by its name."""
        with self.store.transaction() as db:
            return {str(label): label.description for label in labels.current(db).values()}

    @property
    def removed_labels(self) -> list[str]:
        """The names that `restore_label` takes."""
        with self.store.transaction() as db:
            return list(dict.fromkeys(labels.restorable(db).values()))

    def label_summaries(self) -> list[LabelSummary]:
        with self._log.replies() as replies:
            counts = dict(zip(replies.labels, replies.counts[:, [YES, NO]].tolist(), strict=True))
        with self.store.transaction() as db:
            known, parts = labels.current(db), merging.parts_by_label(db)
        return [
            LabelSummary(str(name), name.description, yes, no, list(parts[label].values()))
            for label, name in known.items()
            for yes, no in [counts.get(label, (0, 0))]
        ]

    def label_summary(self, name: str) -> LabelSummary:
        with self.store.transaction() as db:
            known = labels.current(db)[labels.find(db, name)]
        return next(label for label in self.label_summaries() if label.name == known)

    def add_label(self, name: str, description: str = "") -> None:
        """Add a label. It starts unknown for every item, whatever has been answered."""
        self.add_labels([Label(name, description)])

    def add_labels(self, names: Iterable[str]) -> None:
        """Add all of these, or none."""
        with self.store.revise() as db:
            labels.add(db, names)

    def rename_label(self, name: str, new_name: str, description: str | None = None) -> None:
        """Its answers follow it, and so does its description unless another is given."""
        with self.store.revise() as db:
            label = labels.find(db, name)
            about = labels.current(db)[label].description if description is None else description
            labels.change(db, label, new_name, about)

    def describe_label(self, name: str, description: str) -> None:
        """Say in a line what the label covers. An empty description clears it."""
        with self.store.revise() as db:
            label = labels.find(db, name)
            labels.change(db, label, labels.current(db)[label], description)

    def merge_labels(self, names: Iterable[str], into: str) -> None:
        """Make one label of several: yes where any was yes, no where all were no, else unknown.

        If `into` is a label already, it is one of those merged, and keeps its description.
        """
        with self.store.revise() as db:
            known = labels.current(db)
            same = [label for label, name in known.items() if fold(name) == fold(into)]
            parts = list({*same, *labels.find_all(db, names).values()})
            if len(parts) < 2:
                raise AlcoreError("Merging takes two different labels or more; name another.")
            merging.merge(db, parts, known[same[0]] if same else into)

    def unmerge_label(self, name: str) -> int:
        """Undo the merge that made this label.

        Returns how many yeses it was given since. They fit no one part, and stay with the merged
        label, which `restore_label` brings back.
        """
        with self.store.revise() as db:
            label = labels.find(db, name)
            if not merging.parts_by_label(db)[label]:
                raise AlcoreError(f'"{name}" was not made by merging; name a label that was.')
            return merging.unmerge(db, label)

    def remove_label(self, name: str) -> None:
        """Set a label aside with its answers, until `restore_label`."""
        with self.store.revise() as db:
            labels.remove(db, labels.find(db, name))
            if not labels.current(db):
                raise AlcoreError(f'"{name}" is the only label; add another before removing it.')

    def restore_label(self, name: str) -> None:
        """Bring back a removed label with its answers. Of several so named, the newest."""
        with self.store.revise() as db:
            found = [i for i, known in labels.restorable(db).items() if fold(known) == fold(name)]
            if not found:
                raise AlcoreError(f'No label "{name}" has been removed; check its spelling.')
            labels.restore(db, [max(found)])
