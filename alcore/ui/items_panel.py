"""A project's items: its sources, adding to them, bursts, outside examples, and the truth."""

from functools import partial
from pathlib import Path
from typing import NoReturn

import streamlit as st

from alcore.project import bursts, guides, intake, source
from alcore.project.parts.collection import Reading
from alcore.project.project import Project
from alcore.project.store import OWN, Source
from alcore.project.survey import TABLE_FILES
from alcore.ui import desks, folders, preparation, source_picker, uploads, visit
from alcore.ui.text import plain
from alcore.words import count


def show(project: Project) -> None:
    visit.news()
    _sources(project)
    sections = [_add]
    if project.kind == "picture":
        sections += [_bursts, _examples] if project.store.encoder != OWN else [_bursts]
    for section in (*sections, _truth):
        with st.container(border=True), visit.explained():
            section(project)
    st.caption(f"The project is saved in {plain(str(project.path))}.")


def ask_where(project: Project, moved: Source) -> None:
    def move(place: Path) -> None:
        project.move_source(place, moved.path)
        desks.of(project).prepare()
        st.rerun()

    if moved.form == "table":
        folders.choose("The table's new place", move, files=TABLE_FILES)
    else:
        folders.choose(f"The folder of {project.noun}s", move)


def _done(project: Project, *news: str) -> NoReturn:
    desks.of(project).prepare()
    visit.announce(*map(plain, news))


def _sources(project: Project) -> None:
    with project.store.transaction() as db:
        sizes = dict(db.execute("SELECT source, sum(problem IS NULL) FROM items GROUP BY source"))
    with st.container(border=True), visit.explained():
        st.markdown(f"**Where the {project.noun}s come from**")
        for found in project.store.sources().values():
            there = found.path.exists() and source.is_there(found)
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(gap=None):
                    st.markdown(plain(str(found.path)))
                    st.caption(
                        count(sizes.get(found.id, 0), project.noun) + _state(found, there=there)
                    )
                alone = project.store.encoder != OWN or project.kind == "row"
                again = (
                    there
                    and alone
                    and st.button(
                        f"Look for new {project.noun}s",
                        key=f"again-{found.id}",
                        icon=":material/refresh:",
                    )
                )
                stress = not there and found.form == "folder"
                if st.button(
                    "It has moved",
                    key=f"moved-{found.id}",
                    type="primary" if stress else "tertiary",
                ):
                    ask_where(project, found)
            if again:
                _bring(project, found.path, {})
        preparation.aside(desks.of(project))
        preparation.unreadable(project.status())


def _state(found: Source, *, there: bool) -> str:
    if there:
        return ""
    return " · not there now" + ", but the project has a copy of its rows" * (found.form == "table")


def _picked(project: Project) -> str:
    return f"add-{project.store.id}"


def _add(project: Project) -> None:
    st.markdown(f"**Add {project.noun}s**")
    read = partial(intake.survey_for, project.store)
    pick = source_picker.show(_picked(project), read, project.store)
    if pick and st.button("Add them", type="primary", icon=":material/add:"):
        _bring(project, pick.path, pick.reading)


def _bring(project: Project, path: Path, reading: Reading) -> None:
    with st.spinner(f"Looking for new {project.noun}s…"):
        added = project.add(path, encode=False, **reading)
    st.session_state.pop(_picked(project), None)
    said = f"Added {count(len(added.new), project.noun)}." if added.new else "Nothing new to add."
    _done(project, said, *added.notes)


def _bursts(project: Project) -> None:
    st.markdown("**Bursts**")
    now = project.bursts
    with st.container(horizontal=True, vertical_alignment="center"):
        on = st.toggle(
            "Show and answer pictures of one burst together", bool(now), key=f"bursts-{bool(now)}"
        )
        seconds = now or bursts.GAP
        if now:
            seconds = st.number_input(
                "Longest pause, in seconds", 1, bursts.MAX_GAP, now, key=f"pause-{now}", width=200
            )
    if (seconds if on else None) != now:
        with st.spinner("Finding the bursts…"):
            project.set_bursts(seconds if on else None)
        desks.of(project).prepare()
        st.rerun()
    if now and not bursts.any_found(project.store):
        st.info(
            "No burst was found: these pictures were not taken so close together, or hold no time."
        )
    st.caption(
        "A burst is pictures in one folder that were taken seconds apart. It counts as one event, "
        "and an answer goes to each of its pictures. Switching this loses no answer."
    )


def _examples(project: Project) -> None:
    st.markdown("**Examples from elsewhere**")
    st.caption(
        "A picture that shows a label teaches the model. It is never asked about or exported."
    )
    labels = project.store.labels
    with st.container(horizontal=True):
        for number, example in enumerate(guides.examples(project.store)):
            with st.container(width=130, gap=None, key=f"example-{number}"):
                if (file := guides.example_file(project.store, example)).is_file():
                    st.image(file.read_bytes(), width="stretch")
                st.caption(plain(labels[example.label]))
                if st.button(
                    "Remove", key=f"drop-{number}", type="tertiary", icon=":material/delete:"
                ):
                    guides.remove_example(project.store, example)
                    _done(project, f"{example.name} is no longer an example.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox("The label", list(labels.values()), width=240)
        field = st.session_state.setdefault("example-field", "outside")
        given = uploads.ask_for_pictures("Pictures that show it", field)
    if given and st.button("Use as examples", type="primary"):
        for upload in given:
            with uploads.as_file(upload) as file:
                project.add_example(label, file)
        st.session_state["example-field"] = f"{field}+"  # a new field is an empty one
        _done(project, f'Added {count(len(given), "example")} of "{label}".')


def _truth(project: Project) -> None:
    st.markdown("**Truth file**")
    upload = uploads.ask_for_truth("new-truth")
    if upload and st.button("Measure against this file", type="primary"):
        with uploads.as_file(upload) as file:
            notes = project.set_truth(file)
        st.success("From now on, the accuracy is measured against this file.")
        for note in notes:
            st.warning(plain(note))
        desks.of(project).prepare()
