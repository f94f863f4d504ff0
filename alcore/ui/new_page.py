"""Making a project: a source, the labels and, for those who have them, examples and a truth."""

import itertools
import re
from contextlib import nullcontext
from pathlib import Path

import streamlit as st

from alcore.errors import AlcoreError
from alcore.formats import labels as labels_format
from alcore.formats import truth as truth_format
from alcore.places import home
from alcore.project import bursts, demo
from alcore.project.project import Project
from alcore.project.survey import survey
from alcore.ui import desks, example_grid, source_picker, uploads, visit
from alcore.ui.source_picker import Pick
from alcore.ui.text import plain
from alcore.words import count

_UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f]')  # in a folder's name, on any system
_PROMPTS = {
    "picture": ("What might a picture show?", "fox, badger, roe deer, person"),
    "document": ("What might a document be about?", "billing, delivery, praise"),
    "row": ("What might be true of a row?", "calm, happy, sad"),
    None: ("What might an item have?", "fox, badger, roe deer, person"),
}


def show() -> None:
    with st.container(key="page"):
        st.title("New project", anchor=False)
        st.subheader("1. The items", anchor=False)
        pick = source_picker.show("draft", survey)
        labels = _labels(pick)
        st.subheader("3. If you like", anchor=False)
        together = thorough = False
        if pick and pick.kind == "picture":
            with st.expander("Give an example of each label", key="examples", on_change="rerun"):
                if not labels:
                    st.caption("First type the labels.")
                elif st.session_state.examples:
                    example_grid.show(pick, labels)
            with st.expander("Count a burst as one event"):
                together = st.toggle("Show and answer pictures of one burst together")
                st.caption(
                    f"For camera traps: pictures in one folder, taken up to {bursts.GAP} seconds "
                    "apart. You can change this at any time."
                )
            with st.expander("Read the pictures more thoroughly"):
                thorough = st.toggle("Keep every part of each picture")
                st.caption(
                    "Reading takes nearly twice as long. The guesses may end a little better on "
                    "drawings, and start worse on aerial photographs. It can't be changed later."
                )
        source_picker.own_vectors("draft", survey)
        with st.expander("Give a truth file"):
            truth = uploads.ask_for_truth("truth")
            if truth and pick and labels:
                _check_truth(truth, pick, labels)
        with st.expander("Name the project"):
            name = st.text_input("Name", placeholder=_free_name(pick.path) if pick else "")
            st.caption(f"Projects are saved in {plain(str(home()))}.")
        if st.button("Start labeling", type="primary", disabled=pick is None) and pick:
            with visit.explained(), st.spinner("Making the project…"):
                name = name.strip() or _free_name(pick.path)
                _create(pick, name, truth, together=together, thorough=thorough)


def _labels(pick: Pick | None) -> list[str]:
    st.subheader("2. The labels", anchor=False)
    if pick and pick.labels:
        named, pick.labels = "\n".join(map(_as_typed, pick.labels)), []
        st.session_state.labels = st.session_state.get("labels") or named
    prompt, placeholder = _PROMPTS[pick.kind if pick else None]
    typed = st.text_area(
        f"{prompt} Put a comma or a new line between labels.",
        placeholder=placeholder,
        help='To describe a label, give it a line of its own, as in "sea: open water, lakes too".',
        key="labels",
        height=90,
    )
    labels: list[str] = []
    # One height, whatever it says: it changes as the user leaves the field to click something, and
    # what they are clicking must not move away.
    with st.container(height=28, border=False, key="parsed"):
        try:
            if typed.strip():
                labels = labels_format.parse(typed)
                st.caption(f"{count(len(labels), 'label')}: {plain(' · '.join(labels[:100]))}")
        except AlcoreError as error:
            st.markdown(f"**Can't use these:** {plain(str(error))}")
    return labels


def _as_typed(label: str) -> str:
    return f'"{label}"' if re.search("[,;:，、]", label) else label


def _check_truth(upload: uploads.Upload, pick: Pick, labels: list[str]) -> None:
    with visit.explained(), uploads.as_file(upload) as file:
        truth = truth_format.read(file, pick.names, labels, folder=pick.path.name)
        st.success(f"It gives the truth for {count(len(truth.values), pick.kind)}.")
        for note in truth.notes:
            st.warning(plain(note))


def _free_name(source: Path) -> str:
    base = (
        _UNFIT.sub(" ", source.name if source.is_dir() else source.stem).strip(" .")[:60]
        or "Project"
    )
    names = (base if n == 1 else f"{base} {n}" for n in itertools.count(1))
    return next(name for name in names if not _taken(name))


def _taken(name: str) -> bool:
    demos = {folder.name.casefold() for folder in demo.folders()}
    return name.casefold() in demos or (home() / name).exists()


def _create(
    pick: Pick, name: str, truth: uploads.Upload | None, *, together: bool, thorough: bool
) -> None:
    if _UNFIT.search(name) or name.startswith(".") or len(name) > 80:
        raise AlcoreError("A folder can't have that name; use up to 80 letters, digits and spaces.")
    if _taken(name):
        raise AlcoreError(f'The name "{name}" is taken; choose another.')
    with uploads.as_file(truth) if truth else nullcontext() as file:
        project = Project.create(
            home() / name,
            pick.path,
            st.session_state.labels,
            truth=file,
            kind=pick.kind,
            bursts=bursts.GAP if together else None,
            thorough=thorough,
            encode=False,
            **pick.reading,
        )
    example_grid.give(pick, project)
    del st.session_state.draft
    visit.start_labeling(desks.of(project))
