"""The Race page: the strategies side by side, on a project whose truth is known."""

from pathlib import Path
from typing import NoReturn

import streamlit as st

from alcore.project import demo
from alcore.project.store import Kind
from alcore.ui import desks, preparation, uploads, visit
from alcore.ui.components import component
from alcore.ui.desks import Desk
from alcore.ui.race import settings
from alcore.ui.text import plain

_race = component(Path(__file__).parent, "race")


def show() -> None:
    desk = None
    with visit.explained():
        desk = visit.desk() or go_to_demo()
    if desk is None:
        _offer_demo()
    elif not desk.project.store.items_with_truth():
        _without_truth(desk)
    elif desk.project.status().encoded or desk.ready.wait(preparation.PATIENCE):
        _with_truth(desk)
    else:
        preparation.waiting_room(desk)


def go_to_demo(kind: Kind = "picture") -> NoReturn:
    visit.open_on("race", desks.of(demo.open_demo(kind)))


def _with_truth(desk: Desk) -> None:
    project, kind = desk.project, demo.folders().get(desk.project.path)
    data = {
        "project": desk.key,
        "name": project.path.name,
        "revision": project.store.revision(),
        "demo": kind is not None,
        "menus": settings.MENUS,
    }
    key = f"race-{desk.key}"
    _race(key=key, data=data, on_reset_change=lambda: st.session_state.update(reset=True))
    if st.session_state.pop("reset", False) and kind:
        kept = demo.reset(kind)
        desks.close(desk.key)
        st.session_state.was_reset = "The demo is as new." + (
            f" To get your work on it back, open it from “{kept.parent.parent.name}”."
            if kept
            else ""
        )
        go_to_demo(kind)
    if notice := st.session_state.pop("was_reset", None):
        st.toast(notice, duration="long")


def _without_truth(desk: Desk) -> None:
    project = desk.project
    with st.container(key="page"):
        st.header("A race needs the right answers", anchor=False)
        st.markdown(
            "In a race, three ways of choosing questions label the same collection side by side, "
            f"and a truth file answers for you. The project **{plain(project.path.name)}** has "
            "no truth file yet."
        )
        left, right = st.columns(2, border=True)
        with left:
            st.subheader("See one now", anchor=False)
            st.markdown("The demo comes with its truth. Your project stays as it is.")
            _offer_demo()
        with right, visit.explained():
            st.subheader("Give a truth file", anchor=False)
            st.markdown(f"It need only cover a few hundred of the {project.noun}s.")
            upload = uploads.ask_for_truth("race-truth")
            if upload and st.button("Race on this file"):
                with uploads.as_file(upload) as file:
                    for note in project.set_truth(file):
                        st.toast(plain(note), duration="long")
                desk.prepare()
                st.rerun()


def _offer_demo() -> None:
    if st.button("Race on the demo", type="primary", icon=":material/play_arrow:"):
        with visit.explained():
            go_to_demo()
