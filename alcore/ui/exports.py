"""Exporting: a short menu that is the same on every page, and a panel with every format."""

import itertools
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from alcore.errors import AlcoreError
from alcore.formats import label_studio
from alcore.project import recent
from alcore.project.encoding import Progress
from alcore.project.exports import SUFFIXES
from alcore.project.parts.collection import Status
from alcore.project.project import Project
from alcore.ui import folders, visit
from alcore.ui.text import plain
from alcore.words import count, some

#: Pairs in the largest table that a page offers as a download, which is held in memory: 500 MB.
DOWNLOAD = 2**25
_SHEETS = {".csv": "CSV", ".xlsx": "Excel"}


@dataclass
class Outcome:
    """Of the last download. Its file is made outside the script, where nothing can be shown."""

    problem: str = ""
    notes: Sequence[str] = ()


def menu(project: Project, status: Status, *, key: str) -> None:
    """Opening it reruns the page, so that `status` is of that moment."""
    box = st.popover("Export", icon=":material/download:", key=f"export-{key}", on_change="rerun")
    with box, st.container(width=340):
        outcome = Outcome()
        _own_formats(project, status, outcome, key)
        if box.open:
            _tell(outcome)
        if st.button("For another tool", key=f"tools-{key}", type="tertiary", width="stretch"):
            _go_to_panel(project)


def _go_to_panel(project: Project) -> None:
    st.session_state["project-tab"] = "Export"
    visit.go("project", project=recent.key(project.store))


def panel(project: Project, status: Status) -> None:
    visit.news()
    outcome = Outcome()
    left, right = st.columns([2, 3], border=True)
    with left:
        st.markdown("**For a spreadsheet**")
        _own_formats(project, status, outcome, "panel")
    with right:
        st.markdown("**For another tool**")
        st.caption(f"These hold your {count(status.answers, 'answer')}, and no guess.")
        _other_formats(project, outcome)
    _tell(outcome)


@st.fragment(run_every=1)
def _tell(outcome: Outcome) -> None:
    if outcome.problem:
        st.error(plain(outcome.problem))
    for note in outcome.notes:
        st.info(plain(note))


def _own_formats(project: Project, status: Status, outcome: Outcome, key: str) -> None:
    suffix = st.segmented_control(
        "File type",
        _SHEETS,
        default=".csv",
        required=True,
        format_func=_SHEETS.__getitem__,
        key=f"suffix-{key}",
        label_visibility="collapsed",
        width="stretch",
    )
    button = partial(_button, project, outcome, suffix=suffix, key=key, width="stretch")
    unfinished = status.encoded < status.items or not status.items
    table = f"Table of {count(status.items, status.kind)}"
    if status.items * len(status.labels) <= DOWNLOAD:
        button(table, "table", type="primary", disabled=unfinished)
    elif st.button(
        f"{table}…", f"save-{key}", type="primary", disabled=unfinished, width="stretch"
    ):
        if key != "panel":
            _go_to_panel(project)
        _choose_folder("Where to put the table", project, "table", suffix)
    if unfinished:
        st.caption(f"Ready when all have been read: {status.encoded:,} so far.")
    else:
        st.caption(
            f"Every {status.kind}, with each label as 1 or 0. What you didn't answer is the "
            "model's guess, and is marked so."
        )
        if status.labels_with_no_yes:
            st.caption(
                f"No yes yet, so not to be relied on: {plain(some(status.labels_with_no_yes))}"
            )
    button("Only my answers", "answers")


def _other_formats(project: Project, outcome: Outcome) -> None:
    pictures = project.kind == "picture"
    with _row("Label Studio", "Tasks to import, and the config for their labeling interface."):
        _button(project, outcome, "Tasks", "label-studio")
        st.download_button(
            "Config",
            partial(label_studio.config, project.labels, pictures=pictures),
            file_name=f"{project.path.name} label-studio.config.xml",
            on_click="ignore",
        )
    with _row("Prodigy", "A line for each answer."):
        _button(project, outcome, "Download", "prodigy")
    if pictures:
        with _row("COCO Camera Traps", "Most COCO readers take a label that is unknown for a no."):
            _button(project, outcome, "Download", "coco")
    copies = ", with a copy of each picture" if pictures else ""
    with _row("Hugging Face", f"A folder{copies}. A label that is unknown is null."):
        chosen = st.button("Save in a folder")
    if chosen:
        _choose_folder("Where to put the new folder", project, "huggingface")


def _row(title: str, about: str) -> DeltaGenerator:
    """Returns the place for its buttons."""
    row = st.container(horizontal=True, vertical_alignment="center")
    with row.container(gap=None):
        st.markdown(title)
        st.caption(about)
    return row


def _button(
    project: Project,
    outcome: Outcome,
    label: str,
    format: str,
    *,
    suffix: str = "",
    key: str = "",
    **looks: Any,
) -> None:
    name = f"{project.path.name} {format}{suffix or SUFFIXES[format]}"
    st.download_button(
        label,
        partial(_content, project, format, Path(name).suffix, outcome),
        file_name=name,
        key=f"{format}-{key}",
        on_click="ignore",
        **looks,
    )


def _content(project: Project, format: str, suffix: str, outcome: Outcome) -> bytes:
    outcome.problem, outcome.notes = "", ()
    try:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"export{suffix}")
            outcome.notes = project.export(file, format)
            return file.read_bytes()
    except Exception as error:
        unknown = "Something went wrong; the project is unchanged, so try again."
        outcome.problem = str(error) if isinstance(error, AlcoreError) else unknown
        raise


def _choose_folder(title: str, project: Project, format: str, suffix: str = "") -> None:
    start = platformdirs.user_documents_path()
    then = partial(_save, project, format, suffix)
    folders.choose(title, then, start=start if start.exists() else None)


def _save(project: Project, format: str, suffix: str, parent: Path) -> None:
    """Under a name that is free, since an earlier table may have been worked on."""
    name, bar = f"{project.path.name} {format}", st.progress(0.0)
    names = itertools.chain([name], (f"{name} {n}" for n in itertools.count(2)))
    target = next(path for n in names if not (path := parent / f"{n}{suffix}").exists())

    def report(step: Progress) -> None:
        if format == "table" or step.done % 50 == 0:
            bar.progress(step.done / step.total)

    notes = project.export(target, format, progress=report)
    visit.announce(*map(plain, [f"Saved in {target}.", *notes]))
