"""The learner: it asks yes/no questions, is told the answers, and fills in the table."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from alcore.engine import checks
from alcore.engine.answers import Answers
from alcore.engine.arrays import Bools, Floats, Indices, Matrix, highest
from alcore.engine.compressed.model import Compressed
from alcore.engine.estimates import Estimates, estimate
from alcore.engine.model import Model, Request
from alcore.engine.probit.asking import Probit
from alcore.engine.strategies import STRATEGIES, choose
from alcore.engine.threads import one_thread

KEPT = 2**24  # pairs in the largest table that is kept for the next reading

# Each choice, and whether it is the default.
MODELS = {"probit": True, "compressed": False}
PROJECTIONS = {"learned": True, "random": False}
INFERENCES = {"collapsed": True, "mean-field": False}


class Question(NamedTuple):
    """Does ``item`` have ``label``? The answer is expected to give ``gain`` bits."""

    item: int
    label: str
    gain: float


class Pick(NamedTuple):
    """An item to label whole. Its answers are expected to give ``gain`` bits."""

    item: int
    gain: float


class Doubt(NamedTuple):
    """A standing answer, and the ``chance`` that all the other answers give to its opposite."""

    item: int
    label: str
    answer: bool
    chance: float


class Move(NamedTuple):
    """An item's probability before and after an answer about another item."""

    item: int
    before: float
    after: float


class WhatIf(NamedTuple):
    """A pair's probability and gain, and the items that each answer would move most."""

    probability: float
    gain: float
    on_yes: list[Move]
    on_no: list[Move]


Pair: TypeAlias = tuple[int, str] | Question


class Learner:
    """Labels a pool of items from as few yes/no answers as it can.

    ``features`` is (items, dimensions), dense or sparse, at any scale, and an item is a row number.
    ``label_vectors`` is (labels, dimensions): a guess at each label, in the same space.
    ``model`` is "probit", or "compressed", the paper's. The paper's model has no use for
    ``label_vectors``, and it alone has a ``projection`` and an ``inference``.

    Telling is nearly free, and the work is done at the next reading. So even reading writes to
    caches: a learner is for one thread at a time.
    """

    def __init__(
        self,
        features: Matrix,
        labels: Iterable[str],
        *,
        label_vectors: Matrix | None = None,
        model: str = "probit",
        strategy: str = "information",
        seed: int = 0,
        projection: str = "learned",
        inference: str = "collapsed",
    ) -> None:
        probit = checks.choice(model, MODELS, "model")
        learned = checks.choice(projection, PROJECTIONS, "projection")
        collapsed = checks.choice(inference, INFERENCES, "inference")
        self._strategy = checks.choice(strategy, STRATEGIES, "strategy")
        self.labels = checks.names(labels)
        features = checks.matrix(features, "features", (None, None))
        if 0 in features.shape:
            raise ValueError(f"features is empty: its shape is {features.shape}.")
        self.items: int = features.shape[0]
        self._dimensions: int = features.shape[1]
        if label_vectors is not None:
            shape = len(self.labels), self._dimensions
            label_vectors = checks.matrix(label_vectors, "label_vectors", shape)
        self._seed = checks.count(seed, "seed")
        self._numbers = {name: number for number, name in enumerate(self.labels)}
        self._answers = Answers(self.items, len(self.labels))
        given = features, self._answers, len(self.labels)
        self._model: Model = (
            Probit(*given, label_vectors, seed)
            if probit
            else Compressed(*given, seed, learned=learned, collapsed=collapsed)
        )
        self._table: tuple[bytes, Floats] | None = None  # the last whole columns, by their labels
        self._estimates: Estimates | None = None

    @one_thread()
    def ask(
        self,
        n: int = 1,
        *,
        pending: Iterable[Pair] = (),
        exclude: Iterable[Pair] = (),
        labels: Iterable[str] | None = None,
    ) -> list[Question]:
        """The next ``n`` questions, chosen as a set. There are fewer only when fewer remain.

        ``pending`` are questions that will be answered first, in their order. ``exclude`` are pairs
        not to ask, such as skipped ones. ``labels`` keeps the questions to those labels.
        Asking changes nothing: asking again gives the same questions.
        """
        n = checks.count(n, "n")
        queued = self._open(pending)
        skipped = set(self._open(exclude)).difference(queued)
        wanted = np.unique(self._labels(labels))
        request = Request(n, wanted, queued, skipped, self._strategy, self._seed)
        return [
            Question(item, self.labels[label], gain)
            for item, label, gain in self._model.pairs(request)
        ]

    @one_thread()
    def ask_items(
        self, n: int = 1, *, pending: Iterable[int | Pick] = (), exclude: Iterable[int | Pick] = ()
    ) -> list[Pick]:
        """The ``n`` items to label whole, chosen as a set from those with an unanswered pair.

        ``pending`` are items that will be labelled first, and ``exclude`` are items not to ask.
        """
        n = checks.count(n, "n")
        answers = np.bincount(self._answers.history(())[0], minlength=self.items)
        allowed = (answers < len(self.labels)) & ~self._answers.closed
        queued = [item for item in self._items(pending) if allowed[item]]
        allowed[queued + self._items(exclude)] = False
        luck = self._luck(self.items, int(np.count_nonzero(answers)) + len(queued))
        outlook = self._model.item_outlook(allowed, queued, luck)
        return [Pick(*pick) for pick in choose(self._strategy, outlook, allowed, n, luck)]

    @one_thread()
    def ask_about(
        self, item: int, n: int = 1, *, pending: Iterable[Pair] = (), exclude: Iterable[Pair] = ()
    ) -> list[Question]:
        """The ``n`` labels of ``item`` that tell most about its others, chosen as a set.

        ``pending`` and ``exclude`` are as in `ask`. Pairs of other items are passed over.
        """
        item, n = checks.item(item, self.items), checks.count(n, "n")
        queued, skipped = (
            [label for other, label in self._open(pairs) if other == item]
            for pairs in (pending, exclude)
        )
        allowed = ~self.answered([item])[0] & ~self._answers.closed[item]
        allowed[queued + skipped] = False
        outlook = self._model.label_outlook(item, queued)
        return [
            Question(item, self.labels[label], gain)
            for label, gain in choose(
                self._strategy, outlook, allowed, n, self._luck(len(allowed), item)
            )
        ]

    def tell(self, item: int, label: str, answer: bool) -> None:
        """Record an answer. Telling a pair again replaces its answer."""
        item, number = self._pair(item, label)
        if self._answers.set(item, number, checks.answer(answer)):
            self._outdate(number)

    def tell_items(self, items: Iterable[int], table: Matrix) -> None:
        """Record whole rows: ``table`` is (len(items), labels) of bool. All are kept, or none."""
        rows = [checks.item(item, self.items) for item in items]
        table = checks.answer_table(table, "table", (len(rows), len(self.labels)))
        for item, answers in zip(rows, table.tolist(), strict=True):
            for label, answer in enumerate(answers):
                if self._answers.set(item, label, answer):
                    self._outdate(label)

    def forget(self, item: int, label: str) -> None:
        """Take back a pair's answer, if it has one."""
        item, number = self._pair(item, label)
        if self._answers.remove(item, number):
            self._outdate(number)

    def close(self, items: Iterable[int]) -> None:
        """Never ask about these items. They can still be told, and they still get guesses."""
        self._answers.close(checks.items(items, self.items))

    @one_thread()
    def probabilities(
        self, items: Iterable[int] | None = None, labels: Iterable[str] | None = None
    ) -> Floats:
        """(items, labels) probabilities of a yes. An answer is 0 or 1.

        Some ``items`` or some ``labels`` cost only their share of the whole table.
        """
        numbers = self._labels(labels)
        if items is not None:
            return self._model.probabilities(checks.items(items, self.items), numbers)
        if self._table is None or self._table[0] != numbers.tobytes():
            table = self._model.probabilities(np.arange(self.items), numbers)
            if table.size > KEPT:
                return table
            self._table = numbers.tobytes(), table
        return self._table[1].copy()

    def decisions(self) -> Bools:
        """(items, labels) of bool: the answers, and the best guess at the rest."""
        return self.decide(self.probabilities())

    @one_thread()
    def decide(self, probabilities: Floats) -> Bools:
        """The best guesses for rows that `probabilities` or `predict` returned."""
        return self._model.decide(probabilities)

    def answered(self, items: Iterable[int]) -> Bools:
        """(len(items), labels) of bool: which pairs have an answer."""
        rows = checks.items(items, self.items)
        table = np.zeros((len(rows), len(self.labels)), bool)
        for label in np.flatnonzero(self._answers.counts).tolist():
            table[:, label] = self._answers.has(rows, label)
        return table

    @one_thread()
    def predict(self, features: Matrix) -> Floats:
        """(new items, labels) probabilities for items outside the pool."""
        return self._model.predict(checks.matrix(features, "features", (None, self._dimensions)))

    @one_thread()
    def doubts(self) -> list[Doubt]:
        """Every standing answer, with the one that the rest contradict most coming first."""
        doubts: list[Doubt] = []
        for label, chances in enumerate(self._model.held_out()):
            items, yes = self._answers.column(label)
            opposite = np.where(yes, 1 - chances, chances)
            for item, answer, chance in np.rec.fromarrays([items, yes, opposite]).tolist():
                doubts.append(Doubt(item, self.labels[label], answer, chance))
        return sorted(doubts, key=lambda doubt: -doubt.chance)

    @one_thread()
    def gain(self, item: int, label: str) -> float:
        """The gain of any pair, as `ask` would give it. An answered pair has none."""
        pair = self._pair(item, label)
        return 0.0 if pair in self._answers else self._model.gain(*pair)

    @one_thread()
    def what_if(self, item: int, label: str, n: int = 4) -> WhatIf:
        """The ``n`` other items whose probability of ``label`` a yes, and a no, would move most.

        The largest move comes first, and no closed item is among them. Nothing is told, and the
        learner stays as it was.
        """
        (item, number), n = self._pair(item, label), checks.count(n, "n")
        items, now, *outcomes = self._model.suppose(item, number)

        others = (items != item) & ~self._answers.closed[items]

        def moves(after: Floats) -> list[Move]:
            places = highest(np.abs(after - now), others & (after != now), n)
            return [Move(int(items[p]), float(now[p]), float(after[p])) for p in places]

        return WhatIf(float(now[items == item][0]), self.gain(item, label), *map(moves, outcomes))

    def uncertainty(self) -> float:
        """The bits left in the table: the sum of the entropies of the unanswered pairs.

        For a large table, this and `expected_f1` are taken from a fixed sample of it.
        """
        return self._estimated().bits

    def expected_f1(self) -> float:
        """The model's own estimate of the macro F1 of ``decisions()``: a guide, not a measurement.

        A label with no yes yet counts as 0, since nothing shows that the pool has it at all.
        """
        return self._estimated().f1

    @one_thread()
    def _estimated(self) -> Estimates:
        if self._estimates is None:
            self._estimates = estimate(self._model, self._answers)
        return self._estimates

    def _outdate(self, label: int) -> None:
        self._model.outdate(label)
        self._table = self._estimates = None

    def _labels(self, labels: Iterable[str] | None) -> Indices:
        """Their numbers, or all."""
        names = (labels,) if isinstance(labels, str) else tuple(() if labels is None else labels)
        if labels is None or names == self.labels:
            return np.arange(len(self.labels))
        return np.array([self._number(name) for name in names], np.intp)

    def _number(self, label: str) -> int:
        return checks.choice(label, self._numbers, "label")

    def _luck(self, size: int, turn: int) -> Floats:
        return np.random.default_rng([self._seed, size, turn]).random(size)

    def _items(self, items: Iterable[int | Pick]) -> list[int]:
        """Their numbers, each once and in order."""
        numbers = (item.item if isinstance(item, Pick) else item for item in items)
        return list(dict.fromkeys(checks.item(item, self.items) for item in numbers))

    def _pair(self, item: int, label: str) -> tuple[int, int]:
        return checks.item(item, self.items), self._number(label)

    def _open(self, pairs: Iterable[Pair]) -> list[tuple[int, int]]:
        """The pairs that could be asked, with labels as numbers, each once and in order."""
        numbered: dict[tuple[int, int], None] = {}
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) not in (2, 3):
                raise ValueError(f"A pair is (item, label) or a Question, not {pair!r}.")
            numbered[self._pair(pair[0], pair[1])] = None
        answers = self._answers
        return [pair for pair in numbered if pair not in answers and not answers.closed[pair[0]]]
