"""One browser tab's visit: the project that it has open, and its moves between pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

from alcore.errors import AlcoreError
from alcore.project import recent
from alcore.ui import desks, mending
from alcore.ui.desks import Desk
from alcore.ui.launch import wishes


def know(pages: Sequence[st.Page]) -> None:
    st.session_state.pages = {page.url_path: page for page in pages}


def go(page: str, **query: str) -> NoReturn:
    st.switch_page(st.session_state.pages[page], query_params=query or None)


def start_labeling(desk: Desk) -> NoReturn:
    open_on("label", desk)


def open_on(page: str, desk: Desk) -> NoReturn:
    """Make this the tab's project, and go to that page."""
    recent.remember(desk.project.store)
    st.session_state.project = desk.key
    go(page, project=desk.key)


def desk() -> Desk | None:
    """This tab's project. The address names it, so that a reload or a restart comes back to it."""
    named = st.query_params.get("project") or st.session_state.get("project")
    if not named and wishes.project:
        named = desks.of(wishes.project).key
    key = named or next(iter(recent.projects()), None)
    if key is None:
        return None
    found = desks.find(key)
    st.session_state.project = found.key
    if st.query_params.get("project") != found.key:
        st.query_params["project"] = found.key
    return found


def announce(done: str, *notes: str) -> NoReturn:
    """Close any dialog, and have `news` say what was done. These are Markdown."""
    st.session_state.news = done, notes
    st.rerun()


def news() -> None:
    """Its place is kept even with none, or what follows would show twice during the rerun."""
    place = st.empty()
    if told := st.session_state.pop("news", None):
        box = place.container()
        box.success(told[0])
        for note in told[1]:
            box.info(note)


@contextmanager
def explained() -> Iterator[None]:
    """Show a failure's sentence where it happens, and go on with the page."""
    try:
        yield
    except AlcoreError as error:
        mending.show(error)
