"""The Quality page: how right each label is, and whether to stop."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from alcore.errors import AlcoreError
from alcore.project import course
from alcore.project.course import Course, Goal
from alcore.ui import preparation, visit
from alcore.ui.desks import Desk
from alcore.ui.text import plain

if TYPE_CHECKING:  # it loads scipy, which the first page should not wait for
    from alcore.project.assessment import Assessment

GOALS = (0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)


def show() -> None:
    st.html(Path(__file__).with_name("quality.css"))
    preparation.when_ready(_page)


@st.fragment
def _page(desk: Desk) -> None:
    from alcore.project import phrases, report
    from alcore.project.assessment import assess
    from alcore.ui.quality import tables

    def afresh() -> "Assessment":
        with desk.auditing() as auditor:
            return assess(auditor)

    project = desk.project
    with st.container(key="quality", gap="small"), visit.explained():
        if problem := st.session_state.pop("quality-problem", None):
            st.error(plain(problem))
        # After new answers the whole table is worked out again, and the buttons need not wait.
        with st.container(horizontal=True, vertical_alignment="center"):
            title = st.container(width="stretch")
            st.download_button(
                "Report",
                lambda: report.html(project.store, afresh()),
                file_name=f"{project.path.name} quality.html",
                mime="text/html",
                icon=":material/download:",
                on_click="ignore",
            )
            if st.button("Continue labeling", type="primary", icon=":material/play_arrow:"):
                _resume_after_a_check(desk)
                visit.start_labeling(desk)
        with st.spinner("Working out the figures…"), desk.auditing() as auditor:
            found, labels = assess(auditor), auditor.beliefs.labels
        title.markdown(f"**{plain(project.path.name)}** · {phrases.basis(found, project.noun)}")
        st.html(tables.headline(found))
        for note in phrases.caveats(found, project.noun):
            st.caption(plain(note))
        plan = course.read(project.store)
        _controls(desk, plan, labels)

        tabs = st.tabs(["Each label", "Counts", "Method"], key="quality-tab", on_change="rerun")
        if tabs[0].open:
            tabs[0].html(tables.labels(found, labels))
        elif tabs[1].open:
            with tabs[1]:
                _counts(desk, found)
        else:
            with tabs[2]:
                _method(desk, plan, report.methods(project.store, found))


def _resume_after_a_check(desk: Desk) -> None:
    plan = course.read(desk.project.store)
    with desk.auditing() as auditor:
        if plan.task == "check" and not auditor.left_to_check(plan):
            desk.project.resume()


def _controls(desk: Desk, plan: Course, labels: dict[int, str]) -> None:
    store, goal, state = desk.project.store, plan.goal or Goal(), st.session_state
    # The store is the truth: the Label page, another tab or a command may have changed it.
    state["goal-recall"], state["goal-precision"] = goal
    state["focus"] = [label for label in labels if label in plan.focus]
    set_goal = _saving(
        lambda: course.set_goal(store, state["goal-recall"], state["goal-precision"])
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, title in ("recall", "Goal: find"), ("precision", "and be right"):
            st.selectbox(
                title,
                sorted({*GOALS, *goal}),
                format_func=lambda share: f"{100 * share:g}%" if share else "Any share",
                key=f"goal-{name}",
                on_change=set_goal,
                width=135,
                help="A label that has met the goal is no longer asked about. “Probably met” is "
                "the model's own estimate; “verified” rests on the random checks."
                if name == "recall"
                else None,
            )
        st.multiselect(
            "Ask about",
            labels,
            format_func=labels.__getitem__,
            placeholder="All labels",
            key="focus",
            on_change=_saving(lambda: course.change(store, focus=tuple(state["focus"]))),
            width="stretch",
        )
        answers = st.number_input(
            "Random checks", 1, course.LONGEST_CHECK, course.CHECK, 50, width=150
        )
        if st.button("Final check", help="Asks only random checks, about the labels chosen here."):
            desk.project.final_check(answers)
            visit.start_labeling(desk)
        if st.button(
            "Confirm every yes",
            help="For counts to publish: asks about every guess of yes for the labels chosen "
            "here, then about the likeliest of the rest.",
        ):
            desk.project.confirm()
            visit.start_labeling(desk)


def _counts(desk: Desk, found: "Assessment") -> None:
    from alcore.project import phrases
    from alcore.ui.quality import tables

    st.caption(
        "Confirmed ones have a yes from you, and are the figure to publish. The estimate is of the "
        f"{desk.project.noun}s with no answer, guessed yes or not."
    )
    st.html(tables.counts(found))
    if found.folders:
        st.markdown("**For each folder**")
        st.caption("A label's estimate is shared among the folders as the model expects.")
        header, rows = phrases.folders(found, desk.project.noun)
        st.dataframe(dict(zip(header, zip(*rows, strict=True), strict=True)), hide_index=True)


def _method(desk: Desk, plan: Course, paragraph: str) -> None:
    state = st.session_state
    state["mixed"] = plan.mixed
    st.markdown(
        "The questions that the model chooses are the hard ones, so they can't show how right it "
        "is. Random checks can. They look like any other question, and the model does not learn "
        "from an answer that grades it."
    )
    st.toggle(
        "Make one question in ten a random check",
        key="mixed",
        on_change=_saving(lambda: desk.project.mix_audit(state["mixed"])),
    )
    st.markdown("**For a paper's methods**")
    st.code(paragraph, language=None, wrap_lines=True)


def _saving(change: Callable[[], None]) -> Callable[[], None]:
    """A widget's callback runs before the page, so its failure is kept for the page to show."""

    def callback() -> None:
        try:
            change()
        except AlcoreError as error:
            st.session_state["quality-problem"] = str(error)

    return callback
