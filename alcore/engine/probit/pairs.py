"""Which pairs to ask about: how much each label deserves a turn, then which of its items."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

import numpy as np
from scipy.special import ndtr

from alcore.engine.arrays import Bools, Floats, Indices, entropy, highest
from alcore.engine.model import Request
from alcore.engine.probit.belief import Belief, Lookahead
from alcore.engine.probit.items import Described
from alcore.engine.probit.model import ProbitModel, leads
from alcore.engine.probit.runs import Runs
from alcore.engine.probit.window import Window
from alcore.engine.strategies import choose, information

# The items of a window, besides its anchors, that get more than a rough look. The search for a
# first yes gets twice as many, since it leans on the crowding that a rough look leaves out.
SCREENED = 128
SHORTLIST = 40  # items scored for each run; longer lists choose no better
WORTH_SHORTLIST = 12  # and for a label's worth, which needs only the best score, roughly
CARRY = 1 / 6  # an item's own doubt is surely removed; what it tells about others is overrated

# A label with no yes is worth PATIENCE / its noes, within these multiples of the others' mean.
UNFOUND_WORTH = 0.5, 2.0
PATIENCE = 80


class Pairs:
    """Questions in short runs of one label. Only `information` gives labels unequal turns."""

    def __init__(self, model: ProbitModel, seed: int) -> None:
        self._model, self._answers = model, model.answers
        self._window = Window(model.pool, np.random.default_rng([seed, model.pool.count]))
        self._worths = np.full(model.labels, np.nan)  # NaN for a label with no yes
        self._searched = np.zeros(model.labels, np.intp)
        self._outdated = np.zeros(model.labels, bool)

    def outdate(self, label: int) -> None:
        self._outdated[label] = True

    def choose(self, request: Request) -> Iterator[tuple[int, int, float]]:
        pending, excluded = _by_label(request.pending), _by_label(request.excluded)
        skips, labels = self._count(excluded), request.labels
        runs = Runs(*self._answers.history(request.pending), skips)
        room = self._answers.open_pairs() - self._count(pending) - skips
        wanted = request.size
        while wanted and len(available := labels[room[labels] > 0]):
            if not runs.left() or runs.label not in available:
                if request.strategy is information:
                    runs.switch(available, self._worth(available), self._searched[available])
                else:
                    runs.switch(available, np.ones(len(available)), np.zeros_like(available))
            label, size = runs.label, min(wanted, runs.take())
            for item, gain in self._run(request, label, size, pending[label], excluded[label]):
                pending[label].append(item)
                wanted -= 1
                room[label] -= 1
                yield item, label, gain

    def _run(
        self, request: Request, label: int, size: int, pending: list[int], excluded: list[int]
    ) -> list[tuple[int, float]]:
        """Up to ``size`` items from the window, or from the first one ahead that has any left."""
        model, answered = self._model, self._model.fit(label).answers.items
        shut = self._answers.closed.copy()
        shut[answered] = shut[pending + excluded] = True
        windows = (self._window.items(self._answers.total(), ahead) for ahead in count())
        window = next(items for items in windows if not shut[items].all())
        asked = len(answered) + len(pending)
        luck = np.random.default_rng([request.seed, label, asked]).random(len(window))

        seen, screened = ~shut[window], SCREENED * (1 if self._answers.yeses[label] else 2)
        if (others := seen & (model.pool.places[window] < 0)).sum() > screened:
            rough = _Rough(model, label, self._window.describe(window), pending, luck)
            seen &= ~others
            seen[highest(request.strategy(rough, luck), others, screened)] = True
        items, luck = window[seen], luck[seen]
        if request.strategy is information:
            scouted = self._window.scouted(model.fit(label), ~shut)
            items, luck = np.append(items, scouted), np.append(luck, np.ones(len(scouted)))
        belief = model.belief(label, np.append(items, pending).astype(np.intp))
        allowed, lucks = np.zeros(len(belief.items), bool), np.zeros(len(belief.items))
        places = belief.places(items)
        allowed[places], lucks[places] = True, luck
        outlook = _Column(model, label, belief, allowed, belief.places(pending).tolist(), lucks)
        chosen = choose(request.strategy, outlook, allowed, size, lucks)
        return [(int(belief.items[place]), gain) for place, gain in chosen]

    def _worth(self, labels: Indices) -> Floats:
        """Each label's claim to turns, in any unit."""
        for label in labels[self._outdated[labels]].tolist():
            found = self._answers.yeses[label]
            self._worths[label] = _worth(self._model.own_belief(label)) if found else np.nan
            self._searched[label], self._outdated[label] = self._answers.searched(label), False
        worths = self._worths[labels]
        unfound = np.isnan(worths)
        if unfound.all():
            return np.ones(len(labels))
        noes = self._answers.counts[labels[unfound]]
        worths[unfound] = np.clip(PATIENCE / (noes + 1), *UNFOUND_WORTH) * worths[~unfound].mean()
        return worths

    def _count(self, by_label: dict[int, list[int]]) -> Indices:
        counts = np.zeros(self._model.labels, np.intp)
        counts[list(by_label)] = list(map(len, by_label.values()))
        return counts


class _Rough:
    """The scores of a window's items, with no crowding and the label's usual deviation for all."""

    def __init__(
        self, model: ProbitModel, label: int, items: Described, pending: list[int], luck: Floats
    ) -> None:
        self._model, self._items, self._pending, self._luck = model, items, pending, luck
        self._fit = model.fit(label)
        self._chance = ndtr(self._fit.linear.of(items) / self._fit.usual_deviation, dtype=float)

    def entropy(self) -> Floats:
        """Doubt, which has the same order and costs less."""
        doubt: Floats = self._chance * (1 - self._chance)
        return doubt

    def information(self) -> Floats:
        fit, items = self._fit, self._items
        if fit.answers.yes.any():
            return self.entropy() * self._luck
        misses = np.append(fit.answers.items, self._pending).astype(np.intp)
        return leads(fit, items, self._chance, 0.0) * self._model.promise(misses, items.numbers)


class _Column:
    """The outlook over a belief's items. Before a first yes, information is a search for one."""

    def __init__(
        self,
        model: ProbitModel,
        label: int,
        belief: Belief,
        allowed: Bools,
        pending: Sequence[int],
        luck: Floats,
    ) -> None:
        self._model, self._label, self._belief = model, label, belief
        self._allowed, self._pending, self._luck = allowed, list(pending), luck
        self._added: list[int] = []
        self._counted = 0

    def entropy(self) -> Floats:
        return entropy(self._belief.chance)

    def information(self) -> Floats:
        belief = self._belief
        if not belief.answers.yes.any():
            misses = np.append(belief.answers.items, belief.items[self._pending + self._added])
            return self._leads * self._model.promise(misses, belief.items)
        for place in self._added[self._counted :]:
            self._lookahead.add(int(np.argmax(self._shortlist == place)))
        self._counted = len(self._added)
        scores = np.full(len(self._allowed), -np.inf)
        scores[self._shortlist] = self._lookahead.scores(CARRY)
        return scores

    def gain(self, candidate: int) -> float:
        return self._belief.gain(candidate)

    def add(self, candidate: int) -> None:
        self._added.append(candidate)

    @cached_property
    def _leads(self) -> Floats:
        pool = self._model.pool
        parts = pool.sample, pool.describe(self._belief.items[self._belief.sampled :])
        return np.concatenate([self._model.leads(self._label, part) for part in parts])

    @cached_property
    def _shortlist(self) -> Indices:
        # Luck spreads the shortlist: the least sure items alone are often all alike.
        return highest(self._belief.doubt * self._luck, self._allowed, SHORTLIST)

    @cached_property
    def _lookahead(self) -> Lookahead:
        return Lookahead(self._belief, self._shortlist, self._pending)


def _worth(belief: Belief) -> float:
    """The best drop in error on offer, per yes, times the doubt that is left, per yes.

    Macro F1 counts a mistake for less in a common label, hence the division by the yeses.
    A sample can miss a rare label altogether, so the rest of the pool is given an even chance for
    each of the items that one anchor stands for.
    """
    shortlist = highest(belief.doubt, belief.unanswered, WORTH_SHORTLIST)
    missed = belief.scale - 1
    best = max(Lookahead(belief, shortlist).scores().max(initial=0), min(missed, 1) / 4)
    yeses = belief.answers.yes.sum() + belief.total(belief.chance) + missed / 2
    return float(best * (belief.total(belief.doubt) + missed / 4) / (yeses + 1) ** 2)


def _by_label(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    items = defaultdict(list)
    for item, label in pairs:
        items[label].append(item)
    return items
