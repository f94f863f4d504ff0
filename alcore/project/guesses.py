"""The table that beliefs come to: each pair's answer, or else the model's guess."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from alcore.formats.replies import NO, UNKNOWN, WORDS, YES
from alcore.formats.table import Block

if TYPE_CHECKING:  # these load scipy, which `alcore status` should not wait for
    from alcore.engine.arrays import Bools, Floats, Indices
    from alcore.project.beliefs import Beliefs

BLOCK = 2**23  # pairs of a table that are held at a time


def parts(items: int, labels: int) -> "Iterator[Indices]":
    """The places of the items, so few at a time that a table is never whole in memory."""
    step = max(1, BLOCK // labels)
    return (np.arange(start, min(start + step, items)) for start in range(0, items, step))


def of_items(beliefs: "Beliefs", places: "Indices") -> Block:
    """By their places in the pool's `items`. An item's own answer comes first, then its burst's."""
    probabilities, decisions = of_rows(beliefs, beliefs.item_rows[places])
    replies = np.full(decisions.shape, UNKNOWN, np.int8)
    for n, answer in beliefs.own_answers(places):
        replies[n, beliefs.pool.columns[answer.label]] = WORDS.index(answer.reply)
    answered = (replies == NO) | (replies == YES)
    probabilities[answered] = decisions[answered] = replies[answered]
    return Block(probabilities, decisions, replies)


def of_rows(beliefs: "Beliefs", rows: "Indices") -> "tuple[Floats, Bools]":
    """(rows, labels) probabilities and decisions, with the audit's answers filled in."""
    distinct, back = np.unique(rows, return_inverse=True)
    probabilities = beliefs.learner.probabilities(distinct)
    decisions = beliefs.learner.decide(probabilities)
    for place in np.flatnonzero(np.isin(distinct, list(beliefs.pool.blank))):
        guessed = ~beliefs.answered(distinct[place])
        probabilities[place, guessed], decisions[place, guessed] = np.nan, False
    places = np.searchsorted(distinct, [row for row, _ in beliefs.held])
    for place, ((row, _), answer) in zip(places, beliefs.held.items(), strict=True):
        if row in distinct[place : place + 1]:
            cell = place, beliefs.pool.columns[answer.label]
            probabilities[cell] = decisions[cell] = answer.reply == "yes"
    return probabilities[back], decisions[back]
