"""The ``prodigy`` format: JSON Lines, with a line for each answer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from alcore.formats import disk, jsons
from alcore.formats.found import Found, Gatherer
from alcore.formats.jsons import Labelled, Record, dump
from alcore.formats.replies import NO, SKIP, YES

_WORDS = {YES: "accept", NO: "reject", SKIP: "ignore"}
_REPLIES = {word: reply for reply, word in _WORDS.items()}


def write(file: Path, labelled: Labelled) -> None:
    with disk.replacing(file) as draft:
        jsons.write_lines(draft, _lines(labelled))


def _lines(labelled: Labelled) -> Iterator[str]:
    ends = [
        {reply: f'"label": {dump(label)}, "answer": "{word}"}}\n' for reply, word in _WORDS.items()}
        for label in labelled.labels
    ]
    for row, answers in enumerate(labelled.answers()):
        if answers:
            name = dump(labelled.items[row])
            key, content = (
                ("image", labelled.paths[row]) if labelled.picture else ("text", labelled.text(row))
            )
            start = f'{{"{key}": {dump(content)}, "meta": {{"item": {name}}}, '
            yield "".join([start + ends[place][reply] for place, reply in answers.items()])


def fits(first: Record) -> bool:
    return str(first.get("answer")).strip().lower() in _REPLIES


def read(file: Path, lines: Iterable[Record]) -> Found:
    gatherer, passed = Gatherer(), Counter[str]()

    def take(line: Record) -> None:
        said = _REPLIES[line["answer"].strip().lower()] if "answer" in line else None
        if said is not None and "options" not in line and "accept" not in line:
            answers = [(line["label"], said)]
        elif said is not None and said != NO:
            names = {option["id"]: _name(option) for option in line.get("options", ())}
            chosen = {names.get(choice, choice) for choice in line.get("accept") or ()}
            labels = dict.fromkeys([*names.values(), *sorted(chosen)])
            answers = [(x, SKIP if said == SKIP else YES if x in chosen else NO) for x in labels]
        else:  # rejecting a choice says that it is wrong, and not what is right
            passed["lines"] += 1
            return
        gatherer.add(
            jsons.item_name(line.get("meta") or {}, line),
            answers,
            annotator=line.get("_annotator_id") or line.get("_session_id") or "",
            time=_time(line["_timestamp"]) if "_timestamp" in line else "",
            yeses_only="accept" in line and "options" not in line and said == YES,
        )

    jsons.each(file, lines, "Prodigy", take)
    notes = [f"Not read: lines with no answer, or with a rejected choice ({passed.total():,})."]
    return gatherer.found("prodigy", notes if passed else [])


def _name(option: Record) -> str:
    return option["id"] if isinstance(option["id"], str) else str(option.get("text", option["id"]))


@lru_cache(maxsize=1024)
def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
