"""Importing earlier answers: choose a file, see what it will do, do it, and undo it."""

from collections.abc import Sequence

import streamlit as st

from alcore.errors import AlcoreError
from alcore.formats import reading
from alcore.formats.found import ColumnsError, Layout
from alcore.project import annotator, imports, matching, recent
from alcore.project.agreement import with_total
from alcore.project.matching import Matched
from alcore.project.plans import Choices, Summary
from alcore.project.project import Project
from alcore.ui import uploads, visit
from alcore.ui.text import plain
from alcore.words import count, some

_FORMATS = {
    "table": "a table exported from alcore",
    "answers": "a list of answers",
    "sheet": "a sheet",
    "label-studio": "Label Studio tasks",
    "prodigy": "Prodigy annotations",
    "huggingface": "a Hugging Face data set",
    "coco": "COCO annotations",
    "arff": "an ARFF file",
}


def show(project: Project) -> None:
    visit.news()
    if waiting := project.count_conflicts():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{count(waiting, 'conflict')} to settle**", width="stretch")
            if st.button("Settle them", type="primary"):
                visit.go("browse", project=recent.key(project.store), view="conflicts")
    upload = st.file_uploader(
        f"Choose a spreadsheet with a row for each {project.noun}, an export from alcore, or a "
        "file from Label Studio, Prodigy, Hugging Face, COCO, MEKA or Mulan. You will see what it "
        "would do before anything changes.",
        type=list(reading.SUFFIXES),
        key=f"import-file-{project.store.id}-{st.session_state.get('imports-made', 0)}",
    )
    if upload:
        with st.container(border=True), visit.explained():
            _offer(project, upload)
    else:
        st.session_state.pop("import-read", None)
    _earlier(project)


def _offer(project: Project, upload: uploads.Upload) -> None:
    key, read = upload.file_id, _read(project, upload)
    sheet = None
    if isinstance(read, Matched) and len(sheets := read.found.sheets) > 1:
        chosen = st.selectbox("The sheet", sheets, key=f"sheet-{key}", width=320)
        if chosen != sheets[0]:
            sheet, key, read = chosen, f"{key}-{chosen}", _read(project, upload, chosen)
    if layout := read.found.layout if isinstance(read, Matched) else getattr(read, "layout", None):
        item, columns = _choose_columns(project, layout, key)
        if (item, columns) != (layout.item, layout.columns):
            read = _read(project, upload, sheet, item, columns)
        if not columns:
            st.info("Choose the columns that hold the labels.")
            return
    if isinstance(read, AlcoreError):
        raise read
    imports.require_items(read)

    added = _choose_labels(project, read, key)
    unmarked = st.session_state.get(f"unmarked-{key}")
    replace = st.session_state.get(f"replace-{key}", False)
    choices = Choices(unmarked, replace, added, _ask_annotator(read, key))
    summary = imports.preview(project.store, read, choices)
    if summary.unmarked:
        _ask_unmarked(project, summary, key)
    if summary.agreement:
        _show_agreement(summary)
    if summary.differing:
        _ask_replace(project, summary, key)
    _tell(project, summary)
    undecided = imports.must_say_unmarked(summary)
    with st.container(horizontal=True, vertical_alignment="center"):
        go = st.button(
            f"Import {count(summary.answers, 'answer')}{_queued(summary, 'queue')}",
            type="primary",
            disabled=undecided or not (summary.answers or summary.conflicts),
        )
        st.caption("First say what no mark means." if undecided else "You can undo it here, whole.")
    if go:
        with st.spinner("Importing"):
            done = imports.apply(project.store, read, choices)
        st.session_state["imports-made"] = st.session_state.get("imports-made", 0) + 1
        imported = f"Imported {count(done.answers, 'answer')} from {read.file}"
        visit.announce(plain(f"{imported}{_queued(done, 'queued')}."))


def _queued(summary: Summary, verb: str) -> str:
    return f" and {verb} {count(summary.conflicts, 'conflict')}" if summary.conflicts else ""


def _ask_annotator(read: Matched, key: str) -> str:
    if read.found.annotators:
        return ""
    typed = st.text_input(
        "Who gave these answers? The file does not say.",
        key=f"annotator-{key}",
        max_chars=annotator.LONGEST,
        placeholder=annotator.name(),
        width=320,
    )
    return annotator.checked(typed)


def _show_agreement(summary: Summary) -> None:
    rows = with_total(summary.agreement)
    total = rows[-1]
    title = f"Where both have answered, {total.agreed:,} of {total.compared:,} answers agree"
    with st.expander(title, expanded=total.agreed < total.compared):
        table = [
            {
                "Label": row.label,
                "Both answered": row.compared,
                "Agree": f"{row.agreed / row.compared:.0%}",
                "Yes only in the project": row.only_project,
                "Yes only in the file": row.only_file,
                "Cohen's kappa": "" if row.kappa is None else f"{row.kappa:.2f}",
            }
            for row in rows
        ]
        st.dataframe(table, height=min(250, 38 + 35 * len(rows)))


def _read(
    project: Project,
    upload: uploads.Upload,
    sheet: str | None = None,
    item: str | None = None,
    columns: Sequence[str] = (),
) -> Matched | AlcoreError:
    """Every click reruns the page, so a reading is kept for each step: file, sheet and columns."""
    kept = st.session_state.setdefault("import-read", {})
    step = sheet is None, item is None
    request = upload.file_id, project.store.revision(), sheet, item, columns
    if step not in kept or kept[step][0] != request:
        with st.spinner("Reading the file"), uploads.as_file(upload) as file:
            try:
                kept[step] = request, matching.read(project.store, file, None, item, columns, sheet)
            except ColumnsError as error:
                kept[step] = request, error
    read: Matched | AlcoreError = kept[step][1]
    return read


def _choose_columns(project: Project, layout: Layout, key: str) -> tuple[str, list[str]]:
    titles = list(dict.fromkeys(layout.header))
    left, right = st.columns([1, 2])
    item = left.selectbox(
        f"The column that names the {project.noun}s",
        titles,
        titles.index(layout.item),
        key=f"item-{key}",
    )
    columns = right.multiselect(
        "The columns with labels: one for each label, or several labels in a cell",
        titles,
        layout.columns,
        key=f"columns-{key}",
        select_all=False,
    )
    return item, columns


def _choose_labels(project: Project, read: Matched, key: str) -> list[str]:
    labels = matching.labels(read, project.store.labels, add=False)
    if not labels.unknown:
        return []
    return st.multiselect(
        f"The file has {count(len(labels.unknown), 'label')} that the project lacks. Which should "
        "be added?",
        labels.unknown,
        [] if labels.ids.any() else labels.unknown,
        key=f"labels-{key}-{hash(tuple(labels.unknown))}",
        placeholder="None of them",
    )


def _ask_unmarked(project: Project, summary: Summary, key: str) -> None:
    meanings = {
        "no": f"No: every {project.noun} in the file was checked for all of its labels",
        "no-in-marked-rows": f"No, but a {project.noun} with no mark at all was not checked",
        "unknown": "Unknown: ask me, or let the model guess",
    }
    st.radio(
        f"The file marks only yeses. What does it mean where a {project.noun} has no mark for a "
        "label?",
        meanings,
        None if summary.format == "sheet" else 2,
        meanings.__getitem__,
        key=f"unmarked-{key}",
    )


def _ask_replace(project: Project, summary: Summary, key: str) -> None:
    st.radio(
        f"The file disagrees with {count(summary.differing, 'answer')} in the project. Which "
        "should count?",
        (False, True),
        format_func=lambda replace: (
            "The file's" if replace else "The project's, until I have settled each conflict"
        ),
        key=f"replace-{key}",
        horizontal=True,
    )
    first = "" if summary.differing == len(summary.differences) else "the first "
    with st.expander(f"Show {first}{count(len(summary.differences), 'difference')}"):
        titles = project.noun.title(), "Label", "In the project", "In the file"
        st.dataframe([dict(zip(titles, row, strict=True)) for row in summary.differences])


def _tell(project: Project, summary: Summary) -> None:
    if summary.answers:
        skipped = f", {summary.skipped:,} skipped" if summary.skipped else ""
        st.markdown(
            f"**This will import {count(summary.answers, 'answer')} about "
            f"{count(summary.items, project.noun)}**: {summary.yes:,} yes, {summary.no:,} no"
            f"{skipped}."
        )
    else:
        st.markdown("**This adds no answer.**")
    facts = [f"Read as {_FORMATS[summary.format]}."]
    if summary.same:
        facts.append(f"Already in the project: {count(summary.same, 'answer')}.")
    if summary.added_labels:
        facts.append(f"New labels: {some(summary.added_labels, 12)}.")
    st.caption(plain(" ".join([*facts, *summary.notes])))
    losses = summary.losses(project.noun)
    if summary.unknown_labels:
        losses.append(f"Labels that are left out: {some(summary.unknown_labels, 12)}.")
    if losses:
        st.warning("  \n".join(map(plain, losses)))
    if len(names := summary.unknown_items + summary.ambiguous_items) > 5:
        with st.expander(f"Show the {len(names):,} names that are left out"):
            st.dataframe({"Name in the file": names})


def _earlier(project: Project) -> None:
    if earlier := project.imports():
        st.markdown("**Earlier imports**")
    for found in reversed(earlier):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(plain(found.file))
                labels = f" · added {plain(some(found.labels))}" if found.labels else ""
                st.caption(f"{found.when} · {count(found.answers, 'answer')}{labels}")
            if st.button("Undo", key=f"undo-import-{found.number}", icon=":material/undo:"):
                _undo(project, found)


@st.dialog("Undo this import?")
def _undo(project: Project, found: imports.Import) -> None:
    st.markdown(
        f"This takes back {count(found.answers, 'answer')} from {plain(found.file)}. Any that "
        "they replaced count again, and answers given since then stay."
    )
    buttons = st.container(horizontal=True)
    if buttons.button("Undo the import", type="primary"):
        with visit.explained():
            visit.announce(plain(project.undo_import(found.number).sentence()))
    if buttons.button("Keep it"):
        st.rerun()
