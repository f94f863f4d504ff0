"""The commands on a project's items."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import alcore
from alcore.cli.common import (
    PATH,
    caveats,
    json_option,
    model_dir_option,
    note,
    progress,
    project_argument,
    to_json,
)
from alcore.errors import AlcoreError
from alcore.words import count

if TYPE_CHECKING:
    from alcore.project.parts.collection import Status


def _reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler, to encode there."),
        model_dir_option,
        click.option("--vectors", type=PATH, help="Your own vectors for the pictures or texts."),
        click.option(
            "--text-column", "text_columns", multiple=True, help="A table's text. Repeatable."
        ),
        click.option("--id-column", help='What names a table\'s rows; "#" numbers them from 0.'),
    ):
        command = option(command)
    return command


@click.command()
@project_argument
@click.argument("source", type=PATH)
@click.option(
    "--labels",
    required=True,
    help='"sea,bare soil", or a file with a label a line, as in "sea" or "sea: a description".',
)
@click.option("--truth", type=PATH, help="A truth file, to measure accuracy. It trains nothing.")
@click.option(
    "--kind",
    type=click.Choice(["picture", "document", "row"]),
    help="What the items are, if SOURCE holds more than one kind.",
)
@click.option("--bursts", is_flag=True, help="Ask about pictures taken in a burst as one event.")
@click.option("--thorough", is_flag=True, help="Read pictures more slowly. It can suit drawings.")
@_reading_options
def new(
    project: Path,
    source: Path,
    labels: str,
    bursts: bool,
    model_dir: Path | None,
    cluster: str | None,
    **options: Any,
) -> None:
    """Make PROJECT from SOURCE. Run it again to resume.

    SOURCE is a folder of pictures or documents, a table of texts (CSV, TSV, xlsx, JSONL), or
    vectors (npy, npz, ARFF, a table of numbers).
    """
    from alcore.project import recent
    from alcore.project.bursts import GAP

    made = alcore.Project.create(
        project, source, _labels(labels), bursts=GAP if bursts else None, encode=False, **options
    )
    recent.remember(made.store)
    note(*made.notes)
    with progress() as report:
        made.encode(model_dir=model_dir, progress=report, cluster=cluster)
    click.echo(_describe(made.status()))
    click.echo(f'To start labeling: alcore open "{project}"')


@click.command()
@project_argument
@click.argument("source", type=PATH)
@_reading_options
def add(
    project: Path, source: Path, model_dir: Path | None, cluster: str | None, **reading: Any
) -> None:
    """Add SOURCE's items to PROJECT, or those that it has gained. Every answer is kept."""
    opened = alcore.Project.open(project)
    with progress() as report:
        added = opened.add(source, encode=False, progress=report, **reading)
        opened.encode(model_dir=model_dir, progress=report, cluster=cluster)
    note(*added.notes)
    readable = len(set(added.new).intersection(opened.items))
    click.echo(f"Added {count(readable, opened.noun)}." if readable else "Nothing new to add.")
    click.echo(_describe(opened.status()))


@click.command()
@project_argument
@click.argument("source", type=PATH)
@click.argument("file", type=PATH)
@_reading_options
def predict(project: Path, source: Path, file: Path, **options: Any) -> None:
    """Label SOURCE's items by what PROJECT has learned, and write their table to FILE.

    Run it again to resume.
    """
    opened = alcore.Project.open(project)
    with progress() as report:
        predicted = opened.predict(source, file, progress=report, **options)
    click.echo(f"Wrote {count(predicted.items, opened.noun)} to {file}. The project is unchanged.")
    note(*predicted.notes, *caveats(replace(opened.status(), unreadable=predicted.unreadable)))


@click.command()
@project_argument
@click.argument("source", type=PATH)
@click.option("--from", "old", type=PATH, help="Where it was, if that can't be told.")
def move(project: Path, source: Path, old: Path | None) -> None:
    """Tell PROJECT that one of its sources is now at SOURCE."""
    opened = alcore.Project.open(project)
    opened.move_source(source, old)
    click.echo(_describe(opened.status()))


@click.command("bursts")
@project_argument
@click.argument("switch", type=click.Choice(["on", "off"]))
@click.option("--gap", type=int, default=5, show_default=True, help="Most seconds between frames.")
def bursts_(project: Path, switch: str, gap: int) -> None:
    """Ask about pictures taken in a burst as one event, or singly. No answer is lost."""
    opened = alcore.Project.open(project)
    with progress() as report:
        opened.set_bursts(gap if switch == "on" else None, progress=report)
    click.echo(_describe(opened.status()))


@click.command()
@project_argument
@click.argument("label")
@click.argument("pictures", type=PATH, nargs=-1, required=True)
@click.option("--remove", is_flag=True, help="Take back the examples of these names.")
def example(project: Path, label: str, pictures: tuple[Path, ...], remove: bool) -> None:
    """Teach LABEL with PICTURES from outside the collection. They never become items."""
    opened = alcore.Project.open(project)
    for picture in pictures:
        if remove:
            opened.remove_example(label, picture.name)
        else:
            opened.add_example(label, picture)
    label = opened.label_summary(label).name
    kept = sum(taught == label for taught, _ in opened.examples)
    click.echo(f'"{label}" has {count(kept, "example")} from outside.')


@click.command()
@project_argument
@json_option
def status(project: Path, as_json: bool) -> None:
    """Count PROJECT's items and answers, and list what can't be read."""
    found = alcore.Project.open(project).status()
    click.echo(to_json(found) if as_json else _describe(found))


COMMANDS = [new, add, predict, move, bursts_, example, status]


def _labels(text: str) -> list[str]:
    from alcore.formats import arff, labels

    if os.path.isfile(text):
        file, suffix = Path(text), Path(text).suffix.lower()
        if suffix == ".arff":
            return labels.check(arff.read(file).labels)
        return labels.check(arff.mulan_labels(file)) if suffix == ".xml" else labels.read(file)
    if re.fullmatch(r"[^,;\n]*([/\\][^,;\n]*|\.(txt|csv|tsv|xlsx|arff|xml))", text, re.IGNORECASE):
        raise AlcoreError(f"There is no file {text}; if that is a label, put a comma after it.")
    return labels.parse(text)


def _describe(found: "Status") -> str:
    waiting = f" ({found.items - found.encoded:,} not read yet)" * (found.encoded < found.items)
    events = f" in {count(found.events, 'event')}" if found.events else ""
    return "\n".join(
        [
            f"Items:   {count(found.items, found.kind)}{events}{waiting}",
            *(f"Source:  {source}" for source in found.sources),
            f"Labels:  {', '.join(found.labels)}",
            f"Answers: {found.answers:,} "
            f"({found.yes:,} yes, {found.no:,} no, {found.skipped:,} skipped)",
            *[f"Open conflicts: {found.conflicts:,}; see alcore conflicts"] * bool(found.conflicts),
            *caveats(found),
        ]
    )
