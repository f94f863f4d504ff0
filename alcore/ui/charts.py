"""The curves beside the card: for each, its heading and its Plotly figure."""

from collections.abc import Sequence
from typing import Any, TypedDict

from alcore.project.curves import Band, Curves, Reading, outline
from alcore.ui import colours
from alcore.ui.text import for_plotly

BARS = 50  # the latest questions, whose gains are drawn
POINTS = 200  # a longer curve is thinned to about this many
SHORTEST = 10  # questions on the axis of a project that has only begun
VAGUE = 0.3  # a wider band is given as a range, with no single figure
GREY = "#8a94a0"  # the bar of an item that was labelled whole

Json = dict[str, Any]


class Panel(TypedDict):
    title: str
    value: str
    meaning: str
    figure: Json


def panels(curves: Curves, labels: dict[int, str], *, model_labelled: bool = False) -> list[Panel]:
    """`model_labelled` says who made the truth, if there is one."""
    truth = "the demo's model-labelled truth" if model_labelled else "the truth file"
    end, read, audited = max(curves.actions, SHORTEST), curves.readings, curves.bands
    by_audit = bool(read and audited) and audited[-1][0] == read[-1][0]
    accuracy = _audited(audited, end) if by_audit else _accuracy(read, end, truth)
    return [_gain(curves, labels, end), _uncertainty(read, end), accuracy]


def _gain(curves: Curves, labels: dict[int, str], end: int) -> Panel:
    asked = curves.gains[-BARS:]
    bars = {
        "type": "bar",
        "x": [n for n, _, _ in asked],
        "y": [gain for _, _, gain in asked],
        "width": 0.85,
        "marker": {"color": [colours.of_label(label) if label else GREY for _, label, _ in asked]},
        "customdata": [for_plotly(_about(label, labels)) for _, label, _ in asked],
        "hovertemplate": "%{customdata}: %{y:.1f} bits<extra></extra>",
    }
    return Panel(
        title="Information gain",
        value=_bits(asked[-1][2]) if asked else "",
        meaning="What each question was expected to tell about the whole table",
        figure=_figure(bars, x=(max(0, end - BARS) + 0.5, end + 0.5)),
    )


def _about(label: int | None, labels: dict[int, str]) -> str:
    return "All labels" if label is None else labels.get(label, "A former label")


def _uncertainty(read: Sequence[tuple[int, Reading]], end: int) -> Panel:
    points = [(n, reading.uncertainty) for n, reading in read]
    line = _line(points, "%{y:,.0f} bits", color=colours.UNCERTAINTY)
    return Panel(
        title="Uncertainty left",
        value=_bits(points[-1][1]) if points else "",
        meaning="What the model still doesn't know, question by question",
        figure=_figure(line, x=(0, end * 1.02)),
    )


def _accuracy(read: Sequence[tuple[int, Reading]], end: int, truth: str) -> Panel:
    measured = [(n, reading.measured) for n, reading in read if reading.measured is not None]
    points = measured or [(n, reading.estimated) for n, reading in read]
    line = _line(points, "%{y:.0%}", color=colours.ACCURACY, dash="solid" if measured else "dot")
    basis = f"against {truth}" if measured else "by the model's own estimate: not checked"
    return Panel(
        title=f"Accuracy, {'measured' if measured else 'estimated'}",
        value=f"{points[-1][1]:.0%}" if points else "",
        meaning=f"F1 over the labels, {basis}",
        figure=_figure(line, x=(0, end * 1.02), range=[0, 1.04], tickformat=".0%", dtick=0.5),
    )


def _audited(bands: Sequence[tuple[int, Band]], end: int) -> Panel:
    line = _line([(n, band[0]) for n, band in bands], "%{y:.0%}", color=colours.ACCURACY)
    figure = _figure(line, x=(0, end * 1.02), range=[0, 1.04], tickformat=".0%", dtick=0.5)
    shade = {"mode": "none", "fill": "toself", "fillcolor": colours.ACCURACY, "opacity": 0.2}
    silent = {"hovertemplate": "", "hoverinfo": "skip"}
    figure["data"].append(_line(outline(bands), "") | shade | silent)
    value, low, high = bands[-1][1]
    return Panel(
        title="Accuracy, by random checks",
        value=f"{value:.0%}" if high - low <= VAGUE else f"{100 * low:.0f} to {high:.0%}",
        meaning=f"F1 of the whole table: from {low:.0%} to {high:.0%}, with 90% confidence",
        figure=figure,
    )


def _bits(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1}f} bits"


def _line(points: Sequence[tuple[int, float]], value: str, **style: str) -> Json:
    return {
        "type": "scatter",
        "mode": "lines" if len(points) > 1 else "markers",
        "x": [n for n, _ in points],
        "y": [y for _, y in points],
        "line": {"width": 2.5, **style},
        "cliponaxis": False,
        "hovertemplate": f"{value} after %{{x:,}} questions<extra></extra>",
    }


def _figure(trace: Json, *, x: tuple[float, float], **y: object) -> Json:
    """Its text takes the page's colour and font from curves.css."""
    grey, clear = "rgba(128, 128, 128, 0.25)", "rgba(0, 0, 0, 0)"
    axis = {"fixedrange": True, "zeroline": False, "gridcolor": grey, "ticklabelstandoff": 4}
    return {
        "data": [trace],
        "layout": {
            "margin": {"l": 44, "r": 10, "t": 8, "b": 24},
            "showlegend": False,
            "paper_bgcolor": clear,
            "plot_bgcolor": clear,
            "xaxis": axis | {"range": x, "tickformat": ",d", "nticks": 6, "showgrid": False},
            "yaxis": axis
            | {"rangemode": "nonnegative" if not trace["y"] else "tozero", "nticks": 5}
            | y,
        },
    }
