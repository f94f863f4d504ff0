"""Labelling next month's items by what a project has learned."""

import logging
import tempfile
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from alcore.errors import AlcoreError
from alcore.project import encoding, intake
from alcore.project.project import Project
from alcore.ui import preparation, source_picker
from alcore.ui.launch import wishes
from alcore.ui.source_picker import Pick
from alcore.ui.text import plain
from alcore.words import count, some

if TYPE_CHECKING:
    from alcore.project.prediction import Predicted

MOST_PAIRS = 2**27  # the table waits in memory for its download: 2 GB
_FILES = {"CSV": ".csv", "Excel": ".xlsx"}


class _StoppedError(Exception):
    pass


class Job(threading.Thread):
    """It has a thread of its own, so that it goes on when the page is left or reloaded."""

    def __init__(self, project: Project, pick: Pick, suffix: str) -> None:
        super().__init__(daemon=True)
        self._project, self._pick = project, pick
        stem = pick.path.name if pick.path.is_dir() else pick.path.stem
        self.file_name = f"{stem} predicted{suffix}"
        self.progress: encoding.Progress | None = None
        self.stopped = False
        self.problem: str | None = None
        self.result: tuple[Predicted, bytes] | None = None

    def run(self) -> None:
        try:
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "table").with_suffix(Path(self.file_name).suffix)
                predicted = self._project.predict(
                    self._pick.path,
                    file,
                    model_dir=wishes.model_dir,
                    progress=self._advance,
                    **self._pick.reading,
                )
                self.result = predicted, file.read_bytes()
        except _StoppedError:
            pass
        except AlcoreError as error:
            self.problem = str(error)
        except Exception:
            logging.getLogger(__name__).exception("Predicting %s failed", self._pick.path)
            self.problem = "Something went wrong; the project is unchanged, so try again."

    def _advance(self, progress: encoding.Progress) -> None:
        if self.stopped:
            raise _StoppedError
        self.progress = progress


#: The latest for each project, by its folder.
_jobs: dict[Path, Job] = {}


def show(project: Project) -> None:
    st.markdown(
        f"Label other {project.noun}s by what this project has learned. They are not added to it."
    )
    job = _jobs.get(project.path)
    if job and job.is_alive():
        _running(job)
        return
    key = f"predict-{project.store.id}"
    pick = source_picker.show(key, partial(intake.survey_for, project.store), project.store)
    if missing := project.status().labels_with_no_yes:
        st.caption(f"No yes yet, so not to be relied on: {plain(some(missing, 8))}")
    if pick and len(pick.names) * len(project.labels) > MOST_PAIRS:
        st.error(
            f"A table of more than {MOST_PAIRS:,} pairs is too large to download; label "
            f"fewer {project.noun}s at a time, or use the command `alcore predict`."
        )
    elif pick:
        with st.container(horizontal=True, vertical_alignment="center"):
            start = st.button("Label them", type="primary", icon=":material/label:")
            kind = st.radio("As", list(_FILES), horizontal=True, label_visibility="collapsed")
        if start:
            _jobs[project.path] = Job(project, st.session_state.pop(key), _FILES[kind])
            _jobs[project.path].start()
            st.rerun()
    if job and job.problem:
        st.error(plain(job.problem))
    elif job and job.result:
        _result(project, job.file_name, *job.result)


@st.fragment(run_every=1)
def _running(job: Job) -> None:
    if not job.is_alive():
        st.rerun()
    preparation.bar(job.progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        job.stopped |= st.button("Stop", disabled=job.stopped)
        st.caption("It goes on if you leave this page, for as long as the app is running.")


def _result(project: Project, name: str, predicted: "Predicted", content: bytes) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{count(predicted.items, project.noun)} labelled**", width="stretch")
            st.download_button(
                f"Save {plain(name)}",
                content,
                file_name=name,
                type="primary",
                icon=":material/download:",
                on_click="ignore",
            )
        bars = st.column_config.ProgressColumn(
            format="localized", max_value=predicted.items, color="blue"
        )
        st.dataframe(
            {"Label": list(predicted.found), "Found in": list(predicted.found.values())},
            hide_index=True,
            column_config={"Found in": bars},
        )
        if predicted.unreadable:
            st.markdown(
                f"{count(len(predicted.unreadable), project.noun)} can't be read, and got no row:"
            )
            st.dataframe(predicted.unreadable, hide_index=True)
