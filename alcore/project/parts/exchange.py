"""A project's answers and table, to and from files."""

from collections.abc import Collection, Sequence

from alcore.formats import answers as answers_format
from alcore.project import annotator as annotators
from alcore.project import conflicts, encoding, exports, facts, guides, imports, matching
from alcore.project.imports import Import, Undone
from alcore.project.parts.base import Base, PathLike, absolute
from alcore.project.plans import Choices, Summary


class Exchange(Base):
    def answers(self) -> list[answers_format.Row]:
        """The answers that stand, oldest first."""
        return answers_format.rows(exports.standing_answers(self.store))

    def export(
        self, file: PathLike, format: str = "table", *, progress: encoding.Report | None = None
    ) -> list[str]:
        """Write a file whole, or leave what was there. Returns sentences on what it can't hold.

        ``huggingface`` writes a folder. Only a table holds guesses; it has a row for every
        readable item, so it finishes encoding.
        """
        target, report = absolute(file), progress or (lambda _: None)
        exports.check_target(target, format, self.sources)
        disputed = conflicts.Queue(self.store, self._log)
        if format != "table":
            notes = exports.write(self.store, target, format, report)
            return notes + disputed.warning()
        pool = self._whole_pool(progress)
        extra = facts.extra_columns(self.store, pool.items) | disputed.column(pool.items)
        notes = exports.write_table(self._believe(pool), target, extra, report)
        if guides.lacking(self.store):
            notes.append(
                "The model that encodes is not at hand, so new labels' names and new examples "
                "gave no first guess."
            )
        return notes + disputed.warning()

    def import_answers(
        self,
        file: PathLike,
        format: str | None = None,
        *,
        unmarked: str | None = None,
        replace: bool = False,
        add_labels: bool | Collection[str] = False,
        item_column: str | None = None,
        columns: Sequence[str] = (),
        sheet: str | None = None,
        annotator: str = "",
        dry_run: bool = False,
    ) -> Summary:
        """Store the answers in a file, as one action, and say what became of each part of it.

        A yes or no that stands is kept, and a different one joins the `conflicts`, unless `replace`
        is set. `unmarked` says what a file with only yeses means by the rest: "no",
        "no-in-marked-rows" or "unknown". `add_labels` gives the project the file's other labels:
        all, or those named. `annotator` gave the answers for which the file names nobody.
        """
        choices = Choices(unmarked, replace, add_labels, annotators.checked(annotator))
        matched = matching.read(self.store, absolute(file), format, item_column, columns, sheet)
        if dry_run:
            summary = imports.preview(self.store, matched, choices)
            imports.require_sense(matched, summary)
            return summary
        return imports.apply(self.store, matched, choices)

    def imports(self) -> list[Import]:
        """The imports that have not been undone, oldest first."""
        return imports.standing(self.store)

    def undo_import(self, number: int | None = None) -> Undone:
        """Take back an import whole: the one with this number, or the last."""
        return imports.undo(self.store, number)
