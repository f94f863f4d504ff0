"""The Label page's notice of what its questions are for, and the way out of that."""

from typing import Any, NamedTuple

from starlette.responses import JSONResponse, Response

from alcore.project import course
from alcore.ui.components import route
from alcore.ui.desks import Desk
from alcore.words import count, some

#: What leaving each state changes.
WAYS_OUT: dict[str, dict[str, object]] = {
    "task": {"task": "teach"},
    "focus": {"focus": ()},
    "goal": {"goal": None},
}


class Notice(NamedTuple):
    text: str
    way_out: str
    #: A key of `WAYS_OUT`.
    what: str


def notice(desk: Desk, way: str = "pair") -> Notice | None:
    """None while the questions are the ordinary ones, about every label."""
    plan = course.read(desk.project.store)
    if not desk.ready.is_set() or (plan.task == "teach" and not (plan.goal or plan.focus)):
        return None
    if not desk.dealer.by_pair(way):
        what = "task" if plan.task != "teach" else "focus" if plan.focus else "goal"
        name = {"check": "The final check", "confirm": "Confirming"}.get(plan.task, f"Your {what}")
        return Notice(f"{name} steers only “Yes or no” questions, not these.", "Drop it", what)
    with desk.auditing() as auditor:
        names = auditor.beliefs.labels
        asked = plan.among(names)
        focus = some([names[label] for label in asked]) if len(asked) < len(names) else ""
        of = f" of {focus}" if focus else ""
        if plan.task == "check":
            left = auditor.left_to_check(plan)
            state = f"{count(left, 'answer')} to go" if left else "done. Quality has the figures"
            return Notice(f"Final check{of}: {state}.", "Leave" if left else "Label on", "task")
        if plan.task == "confirm":
            covered = auditor.covered(plan)
            left = round(sum(auditor.evidence(label).yes.bands[0].sum() for label in covered))
            guesses = f"{left:,} {'guess' if left == 1 else 'guesses'} of yes to go"
            state = guesses if left else "now the likeliest of the rest"
            return Notice(f"Confirming {focus or 'every label'}: {state}.", "Leave", "task")
        unfinished = auditor.unfinished(plan)
    met = [names[label] for label in asked if label not in unfinished]
    resting = f"Goal probably met, so not asked: {some(met)}." if met else ""
    if focus:
        return Notice(f"Asking only about {focus}. {resting}", "Ask about all", "focus")
    return Notice(resting, "Drop the goal", "goal") if met else None


def _course(desk: Desk, body: Any) -> Response:
    found = notice(desk, body.get("way", "pair"))
    return JSONResponse(found and found._asdict())


def _leave(desk: Desk, body: Any) -> Response:
    course.change(desk.project.store, **WAYS_OUT[body["what"]])
    return JSONResponse(None)


ROUTES = [route("course", _course), route("leave-course", _leave)]
