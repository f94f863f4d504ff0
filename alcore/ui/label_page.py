"""The Label page: a large item, one question, and the curves beside it."""

import streamlit as st

from alcore.ui import exports, method_menu, preparation
from alcore.ui.card import card, curves
from alcore.ui.desks import Desk
from alcore.ui.text import plain
from alcore.words import count


def show() -> None:
    preparation.when_ready(_work, or_bookmarked=True)


def _work(desk: Desk) -> None:
    left, right = st.columns([64, 36], gap="medium")
    with left:
        card(desk)
    status = desk.project.status()
    with right, st.container(key="side", gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="title"):
            name = f"**{plain(desk.project.path.name)}** · {count(status.items, desk.project.noun)}"
            st.markdown(name, width="stretch")
            method_menu.show(desk)
            exports.menu(desk.project, status, key=desk.key)
        with st.container(key="curves", height="stretch"):
            curves(desk)
        preparation.strip(desk)
        preparation.unreadable(status)
