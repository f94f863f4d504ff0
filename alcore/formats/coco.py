"""The ``coco`` format: COCO Camera Traps, with ``neg_category_ids`` for the noes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from alcore.errors import AlcoreError
from alcore.formats import disk, jsons
from alcore.formats.found import Found, Gatherer
from alcore.formats.jsons import Labelled, Record, dump
from alcore.formats.names import Labels
from alcore.formats.replies import NO, SKIP, YES

_EMPTY = "empty"
_INFO = {
    "version": "1.0",
    "description": "Answers from alcore. A category that an image has neither as an annotation nor "
    "in neg_category_ids is unknown. Category 0 marks an image with a no for every category.",
}


def write(file: Path, labelled: Labelled) -> None:
    with disk.replacing(file) as draft:
        jsons.write_lines(draft, _pieces(labelled))


def unknown(labelled: Labelled) -> int:
    """How many pairs have neither a yes nor a no."""
    known = sum(reply != SKIP for answers in labelled.answers() for reply in answers.values())
    return labelled.replies.size - known


def _pieces(labelled: Labelled) -> Iterator[str]:
    categories = ({"id": n, "name": name} for n, name in enumerate([_EMPTY, *labelled.labels]))
    yield f'{{"info": {dump(_INFO)},\n"categories": '
    yield from jsons.listed(map(dump, categories))
    yield ',\n"images": '
    yield from jsons.listed(_images(labelled))
    yield ',\n"annotations": '
    yield from jsons.listed(_annotations(labelled))
    yield "}\n"


def _images(labelled: Labelled) -> Iterator[str]:
    for row, answers in enumerate(labelled.answers()):
        name, path = dump(labelled.items[row]), dump(labelled.paths[row])
        image = f'{{"id": {name}, "file_name": {path}, "neg_category_ids": {_ids(answers, NO)}'
        if skips := _ids(answers, SKIP):
            image += f', "skipped_category_ids": {skips}'
        for key, fact in (("location", "folder"), ("datetime", "taken"), ("seq_id", "event")):
            if fact in labelled.facts and (value := labelled.facts[fact][row]):
                image += f', "{key}": {dump(value)}'
        yield image + "}"


def _annotations(labelled: Labelled) -> Iterator[str]:
    for row, answers in enumerate(labelled.answers()):
        empty = len(_ids(answers, NO)) == len(labelled.labels)
        for category in [0] if empty else _ids(answers, YES):
            name = dump(labelled.items[row])
            yield f'{{"id": "{row}-{category}", "image_id": {name}, "category_id": {category}}}'


def _ids(answers: dict[int, int], wanted: int) -> list[int]:
    """Of the categories with this reply."""
    return [place + 1 for place, reply in answers.items() if reply == wanted]


def fits(first: Record) -> bool:
    return isinstance(first.get("images"), list) and "categories" in first


def read(file: Path, whole: Iterable[Record], labels: Labels) -> Found:
    gatherer = Gatherer()
    jsons.each(file, whole, "COCO", lambda record: _take(file, record, labels, gatherer))
    return gatherer.found("coco")


def _take(file: Path, record: Record, labels: Labels, gatherer: Gatherer) -> None:
    names = {str(category["id"]): str(category["name"]) for category in record["categories"]}
    empties = [key for key, name in names.items() if name.casefold() == _EMPTY]
    empty = "0" if "0" in empties else next(iter(empties), None)
    others = [key for key in names if key != empty]
    # A project may have a label of that name; then a file's one such category is about it too.
    also = [(_EMPTY, YES)] if len(empties) == 1 and labels.find(_EMPTY) else []
    gatherer.know(names[key] for key in others)

    def name(category: object) -> str:
        if str(category) not in names:
            raise AlcoreError(f"{file.name} uses category {category} but does not list it; add it.")
        return names[str(category)]

    marks: dict[str, dict[str, None]] = defaultdict(dict)
    for annotation in record.get("annotations", ()):
        marks[str(annotation["image_id"])][str(annotation["category_id"])] = None
    ours = record.get("info") == _INFO  # then an id is the item's name
    for image in record["images"]:
        has = marks.get(str(image["id"]), {})
        answers = [(name(key), YES) for key in has if key != empty]
        noes = image.get("neg_category_ids")
        if empty in has and not answers:
            answers, noes = [*also], others
        answers += [(name(key), NO) for key in noes or ()]
        answers += [(name(key), SKIP) for key in image.get("skipped_category_ids", ())]
        named = ours and isinstance(image["id"], str)
        item = image["id"] if named else image.get("file_name") or image["id"]
        gatherer.add(item, answers, yeses_only=noes is None)
    for key in sorted(marks.keys() - {str(image["id"]) for image in record["images"]}):
        gatherer.add(f"the unlisted image {key}", [(name(n), YES) for n in marks[key]])
