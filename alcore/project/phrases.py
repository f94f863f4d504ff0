"""An assessment in the expert's words, the same on the page, in the report and at the command."""

import math

from alcore.project.assessment import Assessment, Figure, Grade
from alcore.project.course import Goal
from alcore.words import count, some

WORTH_SAYING = 0.5  # a lower bound under this is given only as part of its range


def basis(found: Assessment, noun: str) -> str:
    checks = f"{found.overall.audit_answers:,} of them random checks"
    return f"{count(found.items, noun)} · {count(found.answers, 'answer')}, {checks}"


def finding(grade: Grade) -> str:
    """Such as: Finds 91% of “fox”, and is right 95% of the time."""
    what = "what is there" if grade.label is None else f"“{grade.label}”"
    if not grade.confirmed + grade.guessed:
        return "Has found nothing so far."
    recall, precision = _share(grade.recall), _share(grade.precision)
    if recall and precision:
        return f"Finds {recall} of {what}, and is right {precision} of the time."
    if recall:
        return f"Finds {recall} of {what}."
    return f"Is right {precision} of the time." if precision else "Too little evidence."


def shortfall(grade: Grade) -> str:
    """What it would take to give the figures that are missing."""
    right, finds = grade.precision.more, grade.recall.more
    if not (right or finds) or not grade.confirmed + grade.guessed:
        return ""
    if 0 < grade.guessed <= right:
        guesses = f"Confirming every yes takes {count(grade.guessed, 'answer')}"
        return guesses + (
            f"; about {about(finds):,} checks would tell how much it finds." if finds else "."
        )
    costs = (right, "how often it is right"), (finds, "how much it finds")
    (more, what), *rest = sorted(cost for cost in costs if cost[0])
    also = "".join(f", and {about(n):,} {other}" for n, other in rest)
    return f"About {count(about(more), 'more check')} would tell {what}{also}."


def standing(grade: Grade) -> tuple[str, str]:
    """Its verdict, and what the next ones would take."""
    if grade.goal is None:
        return "", ""
    verdict, to_probable, to_verified = (
        grade.goal.verdict,
        grade.goal.to_probable,
        grade.goal.to_verified,
    )
    if verdict == "verified":
        return "Verified", ""
    verify = f"{count(about(to_verified), 'check')} to verify"
    if verdict == "probably met":
        return "Probably met", f"About {verify}"
    return "Not yet", f"Roughly {count(about(to_probable), 'more answer')}, or {verify}"


def goal(wanted: Goal) -> str:
    parts = (
        wanted.recall and f"find {100 * wanted.recall:g}% of each label",
        wanted.precision and f"be right {100 * wanted.precision:g}% of the time",
    )
    return ", and ".join(part for part in parts if part)


def bounds(figure: Figure) -> str:
    """Rounded outward, so that the words claim no more than the numbers."""
    low, high = _down(figure.low), math.ceil(round(100 * figure.high, 6))
    return f"{low}%" if low == high else f"{low} to {high}%"


def percent(share: float) -> str:
    """Only all is 100%."""
    return f"{min(round(100 * share), 99 if share < 1 else 100)}%"


def cell(figure: Figure) -> str:
    if figure.value is None or figure.low == figure.high:
        return bounds(figure)
    return f"{percent(figure.value)} ({bounds(figure)})"


def counts(found: Assessment) -> tuple[list[str], list[list[str]]]:
    """A header and a row for each label."""
    header = [
        "Label",
        "Confirmed",
        "Guessed yes",
        "Estimated beyond the confirmed",
        "In all, 90% interval",
    ]
    rows = []
    for grade in found.labels:
        rest = round(grade.count.best) - grade.confirmed
        source = "by the model" if grade.count.value is None else "by the checks"
        low, high = round(grade.count.low), round(grade.count.high)
        rows.append(
            [
                grade.label or "",
                f"{grade.confirmed:,}",
                f"{grade.guessed:,}",
                f"{rest:,} {source}" if low < high else "0",
                f"{low:,} to {high:,}" if low < high else f"{low:,}",
            ]
        )
    return header, rows


def folders(found: Assessment, noun: str) -> tuple[list[str], list[list[str | int | float]]]:
    header = [
        "Folder",
        "Label",
        f"{noun.title()}s",
        "Confirmed",
        "Guessed yes",
        "Estimated beyond the confirmed",
    ]
    return header, [
        [
            each.folder or "(top)",
            each.label,
            each.items,
            each.confirmed,
            each.guessed,
            each.estimated,
        ]
        for each in found.folders
    ]


def caveats(found: Assessment, noun: str) -> list[str]:
    notes = (
        found.waiting
        and f"Not yet read, and no part of these figures: {count(found.waiting, noun)}.",
        found.left_out
        and f"A table this large is assessed on the labels with the most answers, or those chosen "
        f"under “Ask about”. No part of these figures: {count(found.left_out, 'label')}.",
        found.audit_skipped
        and f"Skipped random checks ({found.audit_skipped:,}) are taken to be like the rest.",
        found.disputed
        and f"Conflicts with imported answers are still open for {some(found.disputed)}. These "
        "figures take the project's side of each.",
    )
    return [note for note in notes if note]


def about(n: int) -> int:
    """To two figures, rounded up."""
    step: int = 10 ** max(len(str(n)) - 2, n > 10)
    return -(-n // step) * step


def _share(figure: Figure) -> str:
    if figure.value is not None:
        return percent(figure.value)
    return f"at least {_down(figure.low)}%" if figure.low >= WORTH_SAYING else ""


def _down(share: float) -> int:
    return math.floor(round(100 * share, 6))
