"""The quality report: one HTML file with the figures, the curves and a methods paragraph."""

from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from importlib.metadata import version
from typing import Any

from alcore.formats.standalone import figure, page, table, text
from alcore.project import curves, method, phrases
from alcore.project.assessment import Assessment, Figure
from alcore.project.standing import LIVE
from alcore.project.store import OWN, Store
from alcore.words import count

BLUE, ORANGE, SHADE = "#0b66b2", "#b8651b", "rgba(11, 102, 178, 0.15)"
POINTS = 500  # a longer curve is thinned to about this many
MODELS = {
    "probit": "a Bayesian linear probit classifier for each label",
    "compressed": "the compressed multilabel Gaussian model of Vasisht et al. (KDD 2014)",
}
CHOICES = {
    "information": "by their expected information about the unanswered pairs",
    "entropy": "by the model's uncertainty about them",
    "random": "at random",
}


def html(store: Store, found: Assessment) -> str:
    return page(f"Quality of the labels in {store.folder.name}", _parts(store, found))


def methods(store: Store, found: Assessment) -> str:
    chosen, noun, whole = method.read(store), store.kind, found.overall
    audit, labels = whole.audit_answers, len(found.labels) + found.left_out
    features = "supplied with the data" if store.encoder == OWN else f"from {store.encoder}"
    words = (
        f"We labelled {count(found.items, noun)} for {count(labels, 'label')} with alcore "
        f"{version('alcore')}. Yes/no answers were given for {found.answers:,} {noun}-label pairs "
        f"(identical files and bursts count once). Pairs without an answer were predicted by "
        f"{MODELS[chosen.model]}, on features {features}. The model chose its questions "
        f"{CHOICES[chosen.strategy]}. "
    )
    with store.transaction() as db:
        if db.execute(f"SELECT 1 FROM actions WHERE item IS NULL AND {LIVE}").fetchone():
            words += "Other answers were imported, or given while browsing the items. "
    if found.left_out:
        words += f"What follows is of {count(len(found.labels), 'label')} alone. "
    if whole.count.low == whole.count.high and not whole.guessed and whole.f1.low == 1:
        return words + "No pair was left to predict."
    if not audit:
        return words + "No random audit was made, so the predictions' accuracy is not known."
    if found.disputed:
        words += "Where annotators' disagreements were unresolved, the project's answer was kept. "
    skipped = f" A further {found.audit_skipped:,} were skipped." if found.audit_skipped else ""
    shares = {"precision": whole.precision, "recall": whole.recall, "F1": whole.f1}
    results = ", ".join(f"{name} {_decimals(share)}" for name, share in shares.items())
    return words + (
        f"Of the answers, {audit:,} were an audit: a Poisson sample of the pairs not used in "
        "training, with known inclusion probabilities that rose with the model's uncertainty."
        f"{skipped} They replaced the prediction for their own pair and were not used to fit the "
        "model. False positives and false negatives in the final table were estimated from them by "
        "inverse-probability-weighted ratio estimators, with 90% intervals from gamma "
        "approximations to the weighted counts, treating the answers as correct. The intervals "
        f"hold one at a time, not jointly. Micro-averaged over all pairs: {results}."
    )


def _decimals(share: Figure) -> str:
    interval = f"{share.low:.3f} to {share.high:.3f}"
    return f"from {interval}" if share.value is None else f"{share.value:.3f} ({interval})"


def _parts(store: Store, found: Assessment) -> Iterator[str]:
    whole, noun = found.overall, store.kind
    yield text(f"{date.today():%Y-%m-%d} · {phrases.basis(found, noun)}", "small")
    yield text(
        f"The whole table: {phrases.finding(whole)} {phrases.shortfall(whole)}", "blockquote"
    )
    yield from map(text, phrases.caveats(found, noun))

    yield text("Each label", "h2")
    if found.goal:
        yield text(f"The goal is to {phrases.goal(found.goal)}.")
    header = ["Label", "Found (recall)", "Right (precision)", "F1", "Checks", "Goal"]
    rows = [
        [
            grade.label or "All labels",
            *map(phrases.cell, (grade.recall, grade.precision, grade.f1)),
            f"{grade.audit_answers:,}",
            phrases.standing(grade)[0],
        ]
        for grade in (whole, *found.labels)
    ]
    width = len(header) - (not found.goal)
    yield table(header[:width], [row[:width] for row in rows])
    yield text(
        "Ranges are 90% intervals. A range that stands alone is too wide for a single figure. "
        "“Verified” rests on the random checks; “probably met” is the model's own estimate.",
        "small",
    )
    yield figure(_ranges(found), 120 + 34 * (len(found.labels) + 1))

    yield text("Counts", "h2")
    yield table(*phrases.counts(found))
    if found.folders:
        yield text("Counts for each folder", "h2")
        header, cells = phrases.folders(found, noun)
        yield table(header, [list(map(str, row)) for row in cells])
        yield text("A label's estimate is shared among the folders as the model expects.", "small")

    yield from _curves(curves.read(store, POINTS))
    yield text("Methods", "h2")
    yield text(methods(store, found))


def _ranges(found: Assessment) -> dict[str, Any]:
    grades = [found.overall, *found.labels]
    names = [escape(grade.label or "All labels", quote=False) for grade in grades]
    data = []
    for name, colour, shift, shares in (
        ("Found", BLUE, -0.16, [grade.recall for grade in grades]),
        ("Right", ORANGE, 0.16, [grade.precision for grade in grades]),
    ):
        places = [n + shift for n in range(len(grades))]
        style = {"name": name, "legendgroup": name, "hovertemplate": "%{x:.0%}"}
        lines = {
            "x": [x for share in shares for x in (share.low, share.high, None)],
            "y": [y for place in places for y in (place, place, None)],
            "line": {"color": colour, "width": 3},
        }
        dots = {"x": [s.value for s in shares], "y": places, "marker": {"color": colour, "size": 9}}
        data += [
            style | lines | {"mode": "lines"},
            style | dots | {"mode": "markers", "showlegend": False},
        ]
    rows = {
        "tickvals": list(range(len(grades))),
        "ticktext": names,
        "range": [len(grades) - 0.5, -0.5],
    }
    layout = {
        "xaxis": {"range": [0, 1.02], "tickformat": ".0%", "zeroline": False},
        "yaxis": rows | {"automargin": True, "zeroline": False, "showgrid": False},
        "margin": {"t": 30, "b": 30, "r": 10},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
    }
    return {"data": data, "layout": layout}


def _curves(drawn: curves.Curves) -> Iterator[str]:
    read, bands = drawn.readings, drawn.bands
    if len(read) < 2:
        return

    def line(name: str, points: Sequence[tuple[int, float | None]], **looks: Any) -> dict[str, Any]:
        x, y = [n for n, _ in points], [y for _, y in points]
        return {"name": name, "mode": "lines", "x": x, "y": y, "line": looks}

    def plot(lines: list[dict[str, Any]], **y: Any) -> str:
        layout = {
            "xaxis": {"title": {"text": "Questions"}},
            "yaxis": {"rangemode": "tozero", **y},
            "margin": {"t": 30, "r": 10},
            "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        }
        data = [each for each in lines if any(value is not None for value in each["y"])]
        return figure({"data": data, "layout": layout}, 320)

    outline = curves.outline(bands)
    yield text("Accuracy, question by question", "h2")
    yield plot(
        [
            line("90% interval", outline, width=0) | {"fill": "toself", "fillcolor": SHADE},
            line("Micro F1 by the checks", [(n, band[0]) for n, band in bands], color=BLUE),
            line("Macro F1 against the truth file", [(n, r.measured) for n, r in read], color=BLUE),
            line(
                "Macro F1 as the model expects",
                [(n, r.estimated) for n, r in read],
                color="#566170",
                dash="dot",
            ),
        ],
        range=[0, 1.02],
        tickformat=".0%",
    )
    yield text("Uncertainty left", "h2")
    yield plot(
        [line("Bits", [(n, r.uncertainty) for n, r in read], color=ORANGE)], title={"text": "Bits"}
    )
