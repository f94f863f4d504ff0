"""A project's questions and their answers."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from alcore.errors import AlcoreError
from alcore.project import answering, encoding, labels, views
from alcore.project import method as methods
from alcore.project.log import Action, Reply, Undo, as_reply
from alcore.project.method import Method
from alcore.project.parts.base import Base, PathLike

if TYPE_CHECKING:  # these load scipy, which `alcore status` should not wait for
    from alcore.project.questions import Questions
    from alcore.project.rehearsal import Outcome
    from alcore.project.turns import Asked


class ItemQuestion(NamedTuple):
    """A question with its item given by name."""

    item: str
    label: str
    gain: float


class ItemPick(NamedTuple):
    """An item to label whole, by name."""

    item: str
    gain: float


class Asking(Base):
    _asking: "Questions | None" = None

    @property
    def method(self) -> Method:
        return methods.read(self.store)

    def set_method(self, **changes: str) -> None:
        """Change the `model`, `strategy`, `projection` or `inference`. Every answer stays."""
        methods.write(self.store, self.method._replace(**changes))

    def ask(self, n: int = 1) -> list[ItemQuestion]:
        """The questions that would tell most, and among them the audit's, about one in ten.

        A skipped pair is not asked again. The goal, the focus and a final check are heeded.
        """
        questions = self._questions()
        questions.auditor.keep_pace(n)
        return _named(questions, questions.pairs(n))

    def ask_items(self, n: int = 1) -> list[ItemPick]:
        """The items that would tell most if they were labelled whole."""
        return [ItemPick(asked.name, asked.gain) for asked in self._questions().items(n)]

    def ask_about(self, item: str, n: int = 1) -> list[ItemQuestion]:
        """The labels of one item that would tell most about its others."""
        questions, number = self._questions(), self.store.item_id(item)
        if number not in questions.beliefs.pool.rows:
            raise AlcoreError(f'"{item}" has not been read; the status says whether it can be.')
        return _named(questions, questions.about(number, n))

    def answer(self, item: str, label: str, answer: bool | Reply) -> None:
        """Store an answer, which replaces any earlier one. It is on the disk when this returns."""
        self.answer_item(item, {label: answer})

    def answer_item(self, item: str, answers: Mapping[str, bool | Reply]) -> None:
        """Store several answers about one item, to be undone as one."""
        with self.store.transaction() as db:
            ids = labels.find_all(db, answers)
        replies = {ids[label]: as_reply(answer) for label, answer in answers.items()}
        if replies:
            frames = views.together(self.store, self.store.item_id(item))
            asked = next(iter(replies)) if len(replies) == 1 else None
            action = Action(frames[0], asked, replies)
            answering.give(self.store, action, answering.standing(self._log, frames))

    def undo(self) -> bool:
        """Take back the last answer, or the last group of them. False if there is none."""
        if last := self._log.last_key():
            self._log.append([Undo(last)])
        return bool(last)

    def simulate(
        self,
        truth: PathLike,
        answers: int,
        *,
        audit: int = 0,
        mode: str = "pair",
        seed: int = 0,
        progress: encoding.Report | None = None,
        **method: str,
    ) -> "Outcome":
        """Label from nothing with `answers` answers taken from a truth file. None is stored.

        With `audit`, that many further answers estimate the result, as they would with no truth.
        `method` is as in `set_method`. What it leaves out is the default, not the project's.
        """
        from alcore.project.rehearsal import rehearse

        chosen, known = Method(**method).checked(), self._read_truth(truth)
        pool = self._whole_pool(progress)
        pool.require_items()
        report: Callable[[encoding.Progress], None] = progress or (lambda _: None)
        return rehearse(
            pool,
            pool.truth(self._cells(known)),
            chosen,
            answers=answers,
            notes=known.notes,
            audit=audit,
            mode=mode,
            seed=seed,
            progress=lambda done: report(encoding.Progress("Answering", done, answers)),
        )

    def _questions(self) -> "Questions":
        from alcore.project.questions import Questions

        beliefs = self._caught_up()
        if self._asking is None or self._asking.beliefs is not beliefs:
            self._asking = Questions(beliefs)
        return self._asking


def _named(questions: "Questions", chosen: "list[Asked]") -> list[ItemQuestion]:
    names = questions.beliefs.labels
    return [ItemQuestion(q.name, names[q.label], q.gain) for q in chosen if q.label]
