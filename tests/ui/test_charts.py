import plotly.graph_objects as go

from alcore.project.curves import Curves, Reading
from alcore.ui import charts


def trace(panel):
    """Plotly checks the figure against its schema on the way."""
    return go.Figure(panel["figure"]).data[0]


def test_accuracy_says_whether_it_is_measured_or_estimated():
    estimated, measured = (
        charts.panels(Curves(0, [], [(0, Reading(9, 0.25, truth))], []), {})[2]
        for truth in (None, 0.5)
    )
    assert "own estimate" in estimated["meaning"]
    assert (estimated["value"], trace(estimated).y) == ("25%", (0.25,))
    assert "against the truth file" in measured["meaning"]
    assert (measured["value"], trace(measured).y) == ("50%", (0.5,))


def test_the_bars_are_the_latest_questions_and_name_their_labels_as_text():
    curves = Curves(200, [(n, 1, n) for n in range(1, 201)], [], [])
    gains = trace(charts.panels(curves, {1: "<b>fox</b>"})[0])
    assert (len(gains.x), gains.y[-1]) == (charts.BARS, 200)
    assert gains.customdata[0] == "&lt;b&gt;fox&lt;/b&gt;"
