"""The ``label-studio`` format: JSON tasks, and a config with a yes/no control for each label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from alcore.formats import disk, jsons
from alcore.formats.found import Found, Gatherer
from alcore.formats.jsons import Labelled, Record, dump
from alcore.formats.replies import NO, SKIP, WORDS, YES
from alcore.words import some

_SUFFIX = ".config.xml"
# Marks on a part of an item. Each says that the item has the label.
_REGIONS = ("labels", "rectanglelabels", "polygonlabels", "keypointlabels", "brushlabels")


def config_beside(file: Path) -> Path:
    return file.with_name(file.stem + _SUFFIX)


def config(labels: Sequence[str], *, pictures: bool) -> str:
    shown = "image" if pictures else "text"
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, shown.title(), name=shown, value=f"${shown}")
    for label in labels:
        # A dollar sign would start the name of a field.
        ElementTree.SubElement(view, "Header", value=label.replace("$", "＄"), size="5")
        control = ElementTree.SubElement(
            view, "Choices", name=_control(label), toName=shown, choice="single", showInline="true"
        )
        for word in ("yes", "no"):
            ElementTree.SubElement(control, "Choice", value=word)
    ElementTree.indent(view)
    return re.sub("[\ufffe\uffff]", "", ElementTree.tostring(view, encoding="unicode")) + "\n"


def write(file: Path, labelled: Labelled) -> None:
    with disk.replacing(config_beside(file)) as side, disk.replacing(file) as draft:
        jsons.write_lines(side, config(labelled.labels, pictures=bool(labelled.picture)))
        jsons.write_lines(draft, jsons.listed(_tasks(labelled)))


def _control(label: str) -> str:
    """A control's name, from which `unquote` gives the label back."""
    unsafe = r"[^\w -]|^(?=(?:image|text)$)."
    return re.sub(unsafe, lambda found: "%" + found[0].encode().hex("%").upper(), label)


def _tasks(labelled: Labelled) -> Iterator[str]:
    shown = "image" if labelled.picture else "text"
    results = [
        [
            dump(
                {
                    "from_name": name,
                    "to_name": shown,
                    "type": "choices",
                    "value": {"choices": [word]},
                }
            )
            for word in WORDS[:SKIP]
        ]
        for name in map(_control, labelled.labels)
    ]
    for row, answers in enumerate(labelled.answers()):
        address = f"/data/local-files/?d={quote(labelled.paths[row])}"
        content = address if labelled.picture else labelled.text(row)
        task = f'{{"data": {{"item": {dump(labelled.items[row])}, "{shown}": {dump(content)}}}'
        if skipped := [labelled.labels[n] for n, reply in answers.items() if reply == SKIP]:
            task += f', "meta": {dump({"skipped": skipped})}'
        if result := ", ".join(
            [results[n][reply] for n, reply in answers.items() if reply != SKIP]
        ):
            task += f', "annotations": [{{"result": [{result}]}}]'
        yield task + "}"


def fits(first: Record) -> bool:
    return isinstance(first.get("data"), dict)


def read(file: Path, tasks: Iterable[Record]) -> Found:
    gatherer, passed = Gatherer(), Counter[str]()

    def take(task: Record) -> None:
        item = jsons.item_name(task["data"])
        skipped = (task.get("meta") or {}).get("skipped", ())
        gatherer.add(item, [(label, SKIP) for label in skipped])
        for annotation in task.get("annotations") or task.get("completions") or ():
            if annotation.get("was_cancelled"):
                passed["cancelled annotations"] += 1
                continue
            answers, yeses_only = _answers(annotation["result"], passed)
            who = annotation.get("completed_by") or ""
            gatherer.add(
                item,
                answers,
                annotator=str(who.get("email", "") if isinstance(who, dict) else who),
                time=annotation.get("updated_at") or annotation.get("created_at") or "",
                yeses_only=yeses_only,
            )
        if task.get("predictions"):
            passed["predictions"] += len(task["predictions"])

    jsons.each(file, tasks, "Label Studio", take)
    left = [f"{what} ({n:,})" for what, n in passed.items()]
    return gatherer.found("label-studio", [f"Not read: {some(left, 8)}."] if left else [])


def _answers(results: list[Record], passed: Counter[str]) -> tuple[list[tuple[str, int]], bool]:
    """The answers, and whether they come from a control that can say only yes."""
    answers, yeses_only = [], not results
    for result in results:
        kind, value = result["type"], result.get("value", {})
        if (
            kind == "choices"
            and len(value[kind]) == 1
            and (said := _said(value[kind][0])) is not None
        ):
            answers.append((unquote(result["from_name"]), said))
        elif kind in ("choices", "taxonomy", *_REGIONS):
            answers += [(name[-1] if kind == "taxonomy" else name, YES) for name in value[kind]]
            yeses_only = True
        else:
            passed[f"{kind} results"] += 1
    return answers, yeses_only


def _said(choice: str) -> int | None:
    """Only whole words: among other choices, x or 1 is as likely the name of a label."""
    return _SAID.get(choice.lower())


_SAID = {"yes": YES, "true": YES, "no": NO, "false": NO, "skip": SKIP}
