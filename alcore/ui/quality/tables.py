"""The Quality page's figures as HTML. Every piece of text is escaped."""

from html import escape

from alcore.formats.standalone import table, text
from alcore.project import phrases
from alcore.project.assessment import Assessment, Figure, Grade
from alcore.project.course import Goal
from alcore.ui import colours

KEY = (
    '<p class="key"><span><i class="band"></i>Holds the true value nine times in ten</span>'
    '<span><i class="dot"></i>By the random checks</span>'
    '<span><i class="ring"></i>As the model expects: not checked</span>{}</p>'
)


def headline(found: Assessment) -> str:
    whole = found.overall
    shares = {"Found": whole.recall, "Right": whole.precision, "F1": whole.f1}
    bars = "".join(f"<div>{_bar(share, 0, name)}</div>" for name, share in shares.items())
    words = text(phrases.finding(whole), "b") + text(phrases.shortfall(whole), "small")
    lead = f"<div><small>The whole table</small>{words}</div>"
    return f'<div class="quality headline" data-testid="headline">{lead}{bars}</div>'


def labels(found: Assessment, names: dict[int, str]) -> str:
    header = ["Label", "", "Found", "Right", "F1", *(["Goal"] if found.goal else [])]
    ids = {name: label for label, name in names.items()}
    rows = "".join(_row(grade, ids[grade.label or ""], found.goal) for grade in found.labels)
    head = "".join(text(title, "th") for title in header)
    key = KEY.format('<span><i class="goal"></i>Your goal</span>' if found.goal else "")
    return f'<div class="quality labels">{key}<table><tr>{head}</tr>{rows}</table></div>'


def counts(found: Assessment) -> str:
    return f'<div class="quality counts">{table(*phrases.counts(found))}</div>'


def _row(grade: Grade, label: int, goal: Goal | None) -> str:
    name, wanted = escape(grade.label or ""), goal or Goal()
    cells = [
        f'<i class="swatch" style="background: {colours.of_label(label)}"></i><b>{name}</b>',
        text(phrases.finding(grade), "span") + text(phrases.shortfall(grade), "small"),
        _bar(grade.recall, wanted.recall),
        _bar(grade.precision, wanted.precision),
        _bar(grade.f1, 0),
    ]
    if grade.goal:
        (verdict, more), look = phrases.standing(grade), grade.goal.verdict.split()[0]
        cells.append(f'<b class="verdict {look}">{verdict}</b>{text(more, "small")}')
    return f'<tr data-label="{name}">' + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def _bar(figure: Figure, goal: float, name: str = "") -> str:
    marks = {"ring": figure.by_model, "dot": figure.value, "goal": goal or None}
    drawn = f'<i class="band" style="left: {figure.low:.1%}; right: {1 - figure.high:.1%}"></i>'
    for mark, share in marks.items():
        drawn += "" if share is None else f'<i class="{mark}" style="left: {share:.1%}"></i>'
    words = text(
        f"{name} {phrases.cell(figure)}".strip(), "small" if figure.value is None else "span"
    )
    tip = f"The model expects {phrases.percent(figure.by_model)}"
    return f'<div class="range" title="{tip}">{words}<div class="track">{drawn}</div></div>'
