"""A project's labels, to add, edit, merge, remove and restore."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from alcore.formats import labels as labels_format
from alcore.project.parts.labels import LabelSummary
from alcore.project.project import Project
from alcore.ui import visit
from alcore.ui.text import plain
from alcore.words import some

SHOWN = 30  # labels at a time; the rest are found by name


def show(project: Project) -> None:
    labels = project.label_summaries()
    with st.container(horizontal=True):
        if st.button("Add labels", icon=":material/add:"):
            _add(project)
        if st.button("Merge labels", icon=":material/merge:", disabled=len(labels) < 2):
            _merge(project, [label.name for label in labels])
    visit.news()
    if len(labels) > SHOWN:
        wanted = labels_format.fold(st.text_input("Find a label", icon=":material/search:"))
        labels = [label for label in labels if wanted in labels_format.fold(label.name)]
        st.caption(f"Showing {min(len(labels), SHOWN)} of {len(labels):,}.")
    with st.container(gap="xsmall"):
        for label in labels[:SHOWN]:
            _row(project, label)
    if removed := project.removed_labels:
        st.markdown("**Removed labels**")
        with st.container(horizontal=True):
            for name in removed[-SHOWN:]:
                if st.button(
                    f"Restore {plain(name)}", key=f"restore-{name}", icon=":material/undo:"
                ):
                    with _change(f"{plain(name)} is back, with its answers."):
                        project.restore_label(name)


def _row(project: Project, label: LabelSummary) -> None:
    name = label.name
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            about = f" · {plain(label.description)}" if label.description else ""
            st.markdown(f"**{plain(name)}**{about}")
            parts = f" · merged from {plain(some(label.parts))}" if label.parts else ""
            st.caption(f"{label.yes:,} yes · {label.no:,} no{parts}")
        if label.parts and st.button("Undo merge", key=f"unmerge-{name}", type="tertiary"):
            _unmerge(project, label)
        if st.button("Edit", key=f"edit-{name}", type="tertiary", icon=":material/edit:"):
            _edit(project, label)
        if st.button("Remove", key=f"remove-{name}", type="tertiary", icon=":material/delete:"):
            _remove(project, label)


@st.dialog("Add labels")
def _add(project: Project) -> None:
    with st.form("add-labels", border=False):
        typed = st.text_area(
            "One on each line, with a description after a colon if you like",
            placeholder="sea: open water, lakes too\nbare soil",
        )
        st.caption("A new label starts unknown, even where you said that none of yours was there.")
        if st.form_submit_button("Add", type="primary"):
            with _change("Added."):
                project.add_labels(labels_format.parse(f"{typed}\n"))


@st.dialog("Edit a label")
def _edit(project: Project, label: LabelSummary) -> None:
    with st.form(f"edit-label-{label.name}", border=False):
        name = st.text_input("Name", label.name)
        description = st.text_input("Description, shown with each question", label.description)
        st.caption("Its answers stay with it.")
        if st.form_submit_button("Save", type="primary"):
            with _change(f"Saved {plain(name)}."):
                project.rename_label(label.name, name, description)


@st.dialog("Merge labels")
def _merge(project: Project, names: list[str]) -> None:
    parts = st.multiselect("The labels to merge", names, select_all=False)
    with st.form("merge-labels", border=False):
        first = parts[0] if parts else ""
        into = st.text_input("The name of the merged label", placeholder=first).strip() or first
        st.caption(
            "It is yes where any of them was yes, no where all were no, and otherwise unknown. "
            "You can undo this."
        )
        if st.form_submit_button("Merge", type="primary", disabled=len(parts) < 2):
            with _change(f"Merged into {plain(into)}."):
                project.merge_labels(parts, into)


@st.dialog("Undo the merge?")
def _unmerge(project: Project, label: LabelSummary) -> None:
    st.markdown(f"These come back, with their answers: {plain(some(label.parts, 10))}.")
    st.caption(
        "A no given since the merge counts for each of them. A yes given since fits no one of "
        "them, and stays with the merged label, which you can restore."
    )
    if st.button("Undo the merge", type="primary"):
        with _change("The merge is undone."):
            project.unmerge_label(label.name)


@st.dialog("Remove this label?")
def _remove(project: Project, label: LabelSummary) -> None:
    st.markdown(
        f"**{plain(label.name)}** will no longer be asked about or exported. You can restore it "
        "here at any time, with its answers."
    )
    buttons = st.container(horizontal=True)
    if buttons.button("Remove it", type="primary"):
        with _change(f"Removed {plain(label.name)}."):
            project.remove_label(label.name)
    if buttons.button("Keep it"):
        st.rerun()


@contextmanager
def _change(news: str) -> Iterator[None]:
    """If the change is made, close any dialog and say so; if not, say why in place."""
    with visit.explained():
        yield
        visit.announce(news)
