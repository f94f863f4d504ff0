"""Why a question is worth asking: what is believed now, and what each answer would change."""

from typing import TYPE_CHECKING, NamedTuple

from alcore.errors import AlcoreError
from alcore.project.log import Log

if TYPE_CHECKING:
    from alcore.engine.learner import Move
    from alcore.project.beliefs import Beliefs

MOVED = 3  # items shown for each answer
LEAST_MOVE = 0.005  # a smaller one is lost in rounding to a percentage


class Moved(NamedTuple):
    item: int
    name: str
    before: float
    after: float


class Reasons(NamedTuple):
    #: None for an item with no text, about which the model believes nothing.
    probability: float | None
    gain: float
    #: Whether the label has a yes. Until then, its questions are a search for one.
    found: bool
    on_yes: list[Moved]
    on_no: list[Moved]


def reasons(log: Log, beliefs: "Beliefs", item: int, label: int) -> Reasons:
    pool = beliefs.pool
    if item not in pool.rows or label not in beliefs.labels:
        raise AlcoreError("This question is no longer part of the project.")
    row, name = beliefs.key(item, label)
    found = name not in log.tally().labels_with_no_yes
    if row in pool.blank:
        return Reasons(None, 1.0, found, [], [])
    foretold = beliefs.learner.what_if(row, name, MOVED)

    def shown(moves: "list[Move]") -> list[Moved]:
        return [
            Moved(pool.shown[other].id, pool.shown[other].name, before, after)
            for other, before, after in moves
            if abs(after - before) >= LEAST_MOVE
        ]

    gain = foretold.gain * beliefs.scale
    return Reasons(foretold.probability, gain, found, shown(foretold.on_yes), shown(foretold.on_no))
