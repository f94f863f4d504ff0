"""Working with colleagues: the user's name, and the conflicts between their answers."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

import alcore
from alcore.cli.common import json_option, note, project_argument
from alcore.words import count

if TYPE_CHECKING:
    from alcore.project.conflicts import Conflict


@click.command()
@click.argument("name", required=False)
def name(name: str | None) -> None:
    """Show the name that your answers are stored under, or set it to NAME."""
    from alcore.project import annotator

    if name is not None:
        annotator.set_name(name)
    click.echo(annotator.name())


@click.command()
@project_argument
@click.option(
    "--settle",
    type=click.Choice(["project", "file"]),
    help="Settle them all at once, for the project's answer or for the imported one.",
)
@click.option("--label", help="Only the conflicts about this label.")
@json_option
def conflicts(project: Path, settle: str | None, label: str | None, as_json: bool) -> None:
    """List the pairs on which an import disagrees with PROJECT. The app settles them one by one."""
    opened = alcore.Project.open(project)
    wanted = None if label is None else opened.store.labels[opened.store.label_id(label)]
    found = [conflict for conflict in opened.conflicts() if wanted in (None, conflict.label)]
    if settle:
        sides = {
            (c.item, c.label): (c.standing.answer == "yes") == (settle == "project")
            for c in found
            if c.standing
        }
        opened.settle(sides)
        found = [conflict for conflict in found if not conflict.standing]
        note(f"Settled {count(len(sides), 'conflict')} for the {settle}.")
    if as_json:
        click.echo(json.dumps(list(map(_record, found)), indent=2))
        return
    for conflict in found:
        voices = [conflict.standing, *conflict.against]
        said = "; ".join(f"{v.answer} from {v.annotator}" if v else "no answer" for v in voices)
        click.echo(f"{conflict.item}, {conflict.label}: {said}")
    if found:
        note(f"Open: {count(len(found), 'conflict')}. The first answer of each counts meanwhile.")
    else:
        click.echo("No conflict is open.")


def _record(conflict: "Conflict") -> dict[str, object]:
    return conflict._asdict() | {
        "standing": conflict.standing and conflict.standing._asdict(),
        "against": [voice._asdict() for voice in conflict.against],
    }


COMMANDS: list[click.Command] = [conflicts, name]
