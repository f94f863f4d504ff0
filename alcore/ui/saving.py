"""What the card and the Browse page send, checked and written to the log."""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from alcore.project import answering
from alcore.project.answering import Standing
from alcore.project.log import REPLIES, Action, Edit, Log, Undo
from alcore.project.store import Store
from alcore.words import some


def save(store: Store, outbox: Sequence[Any]) -> list[str]:
    """Returns sentences for the user. A faulty entry is dropped with one, and holds up no other."""
    log, notes = Log(store), []
    for sent in outbox:
        try:
            entry = _read(store, sent)
        except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
            notes.append("An answer did not fit this project, and was not saved.")
            continue
        if not isinstance(entry, Action):
            log.append([entry])
            continue
        before = answering.standing(log, [entry.item, *entry.others])
        answering.give(store, entry, before)
        # The user may not know of an earlier answer: an import or another tab may have given it.
        if lost := _overturned(store, before, answering.standing(log, list(before))):
            notes.append(
                f"That replaced your earlier {lost}. U undoes it."
                if sent is outbox[-1]
                else f"For {sent['question']['name']}, you replaced your earlier {lost}."
            )
    return notes


def _read(store: Store, entry: Any) -> Action | Edit | Undo:
    time = datetime.fromtimestamp(entry["time"] / 1000, UTC)
    if "undoes" in entry:
        return Undo(str(entry["undoes"]), time)
    if "clears" in entry:
        return Undo(str(entry["clears"]), time, (int(entry["item"]), int(entry["label"])))
    return (_edit if "cells" in entry else _action)(store, entry, time)


def _edit(store: Store, entry: Any, time: datetime) -> Edit:
    """Each of its `cells` is an item's id and name, a label's id, and the reply."""
    cells = entry["cells"]
    answers = {(int(item), int(label)): reply for item, _, label, reply in cells}
    names = {(int(item), name) for item, name, _, _ in cells}
    labels = [label for _, label in answers]
    _require_known(store, names, labels, answers.values())
    first = labels[0]  # a grid has only one
    retires = [(int(item), first) for item in entry.get("retires", ())]
    return Edit(answers, bool(entry.get("review")), str(entry["id"]), time, retires)


def _action(store: Store, entry: Any, time: datetime) -> Action:
    question = entry["question"]
    answers = {int(label): reply for label, reply in entry["answers"].items()}
    gain = None if question["gain"] is None else float(question["gain"])
    frames = [int(frame) for frame in entry.get("frames", []) if frame != question["item"]]
    item, label = int(question["item"]), question["label"]
    label = None if label is None else int(label)
    labels = [*answers] if label is None else [label, *answers]
    _require_known(store, [(item, question["name"])], labels, answers.values())
    if not (all(map(store.item_name, frames)) and math.isfinite(gain or 0)):
        raise ValueError(entry)
    others = dict.fromkeys(frames, answers)
    return Action(item, label, answers, gain, str(entry["id"]), time, others)


def _require_known(
    store: Store, items: Iterable[tuple[int, str]], labels: Iterable[int], replies: Iterable[str]
) -> None:
    """Items go by id and name. A removed label will do, since removing can be undone."""
    item_is = "SELECT 1 FROM items WHERE id = ? AND name = ?"
    label_is = "SELECT 1 FROM labels WHERE id = ?"
    with store.transaction() as db:
        if not (
            all(db.execute(item_is, (item, str(name))).fetchone() for item, name in items)
            and all(db.execute(label_is, (label,)).fetchone() for label in labels)
            and set(replies) <= set(REPLIES)
        ):
            raise ValueError("not of this project")


def _overturned(store: Store, before: Standing, after: Standing) -> str:
    lost = {
        (label, reply)
        for item, known in before.items()
        for label, reply in known.items()
        if after[item].get(label, reply) != reply
    }
    labels = store.labels if lost else {}
    return "; ".join(
        f"{reply} for {some(names)}"
        for reply in ("yes", "no")
        if (names := [name for label, name in labels.items() if (label, reply) in lost])
    )
