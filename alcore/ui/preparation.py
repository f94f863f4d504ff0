"""What the pages show of the encoding: its progress, its failure, and the files it left out."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from alcore.encoders import weights
from alcore.project import encoding, readers
from alcore.project.encoding import FIRST
from alcore.project.parts.collection import Status
from alcore.ui import folders, visit
from alcore.ui.desks import Desk
from alcore.ui.text import plain
from alcore.words import count

PATIENCE = 2.0  # seconds to wait for the learner before showing progress in the card's place


def when_ready(work: Callable[[Desk], None], *, or_bookmarked: bool = False) -> None:
    """Draw a page that needs an open project and its learner, or else say what is missing."""
    desk = None
    with visit.explained():
        desk = visit.desk()
    if desk is None:
        st.subheader("No project is open", anchor=False)
        if st.button("Choose a project", type="primary"):
            visit.go("projects")
    elif or_bookmarked and desk.dealer.bookmarked and desk.busy:
        work(desk)
    else:
        desk.wanted.set()
        ready = desk.ready.wait(0 if desk.progress or desk.problem else PATIENCE)
        (work if ready else waiting_room)(desk)


def waiting_room(desk: Desk) -> None:
    """In the card's place, until there is something to ask."""
    with st.container(key="page"):
        st.header(f"Getting {plain(desk.project.path.name)} ready", anchor=False)
        if desk.problem:
            _problem(desk)
            unreadable(desk.project.status())
        else:
            _progress(desk, ready=False)


def strip(desk: Desk) -> None:
    """Beside the card, while the rest are read."""
    if desk.problem:
        with st.popover(f"Not all {desk.project.noun}s have been read", icon=":material/warning:"):
            _problem(desk)
    elif desk.busy:
        _progress(desk, ready=True)


def aside(desk: Desk) -> None:
    """The same on a page with forms. It never reruns the page, which would close a dialog."""

    @st.fragment(run_every=1)
    def follow() -> None:
        if desk.problem:
            st.warning(plain(desk.problem))
        elif desk.busy and desk.progress:
            bar(desk.progress)

    follow()


def unreadable(status: Status) -> None:
    if status.unreadable:
        title = f"{count(len(status.unreadable), status.kind)} can't be read"
        with st.popover(title, type="tertiary", icon=":material/info:"):
            st.caption("These are left out. Once you have mended one, look for new items again.")
            st.dataframe(status.unreadable, hide_index=True, width=640)


@st.fragment(run_every=1)
def _progress(desk: Desk, *, ready: bool) -> None:
    if not desk.busy:
        st.rerun()
    bar(desk.progress)
    if ready:
        return
    if desk.progress:
        st.caption(
            f"The first question comes when {FIRST} {desk.project.noun}s have been read. The rest "
            "are read while you answer."
        )
    if desk.ready.wait(0.9):
        st.rerun()


def bar(progress: encoding.Progress | None) -> None:
    match progress:
        case None:
            st.progress(0, "Starting…")
        case encoding.Progress(encoding.DOWNLOADING, done, total):
            text = f"{encoding.DOWNLOADING}, once only: {done / 1e6:.0f} of {total / 1e6:.0f} MB"
            st.progress(min(1.0, done / total), text)
        case encoding.Progress(stage, done, total):
            st.progress(min(1.0, done / max(1, total)), f"{stage}: {done:,} of {total:,}")


def _problem(desk: Desk) -> None:
    st.error(plain(desk.problem or ""))

    def retry(model_dir: Path | None = None) -> None:
        desk.prepare(model_dir)
        st.rerun()

    with st.container(horizontal=True):
        if st.button("Try again", type="primary"):
            retry()
        model = readers.MODELS.get(desk.project.store.encoder)
        if (
            model
            and not weights.model_path(model).exists()
            and st.button(f"I have the {model.title} in a folder")
        ):
            names = " and ".join(Path(file.name).name for file in model.files)
            folders.choose(f"The folder that holds {names}", retry)
