"""The commands: arguments in, a `Project` call, words out. Imports wait until they are needed."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path

import click

import alcore
from alcore.cli import collection, exchange, labels, quality, review, simulation, upkeep
from alcore.cli.common import model_dir_option, note, project_argument
from alcore.errors import AlcoreError


def _app_options(command: Callable[..., None]) -> Callable[..., None]:
    port = click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next.")
    return port(click.option("--no-browser", is_flag=True, help="Only print the address.")(command))


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="alcore")
@_app_options
@click.pass_context
def commands(context: click.Context, port: int | None, no_browser: bool) -> None:
    """Label a collection by answering the fewest yes/no questions.

    With no command, open the app: the demo, a new project, or a recent one.
    """
    if context.invoked_subcommand is None:
        from alcore.ui.launch import launch

        launch(None, port=port, browser=not no_browser)
    else:  # given before the command, they are its defaults
        context.default_map = {"open": {"port": port, "no_browser": no_browser}}


@commands.command("open")
@project_argument
@_app_options
@model_dir_option
def open_(project: Path, port: int | None, no_browser: bool, model_dir: Path | None) -> None:
    """Open the app on PROJECT's next question."""
    from alcore.ui.launch import launch

    launch(alcore.Project.open(project), port=port, browser=not no_browser, model_dir=model_dir)


for _group in (collection, exchange, labels, quality, review, simulation, upkeep):
    for _command in _group.COMMANDS:
        commands.add_command(_command)


def main() -> None:
    """Run a command. A failure is one sentence on standard error."""
    gc.set_threshold(50_000)  # at Python's 700, a large project's items are searched over and over
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")  # a name that the console's code page lacks
    try:
        commands(prog_name="alcore", standalone_mode=False)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "alcore"
        note(f"{error.format_message().rstrip('.')}; see {command} --help.")
        sys.exit(2)
    except click.Abort:
        note("Stopped; what was finished is saved, and the same command goes on from there.")
        sys.exit(130)
    except (AlcoreError, OSError) as error:
        note(str(error))
        sys.exit(1)
