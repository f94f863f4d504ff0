"""The card's own routes. Answers travel here, not through a rerun that Streamlit may interrupt."""

from pathlib import Path
from typing import Any

from starlette.responses import JSONResponse, Response

from alcore.formats import standalone
from alcore.project import curves, demo, views
from alcore.project.reasons import reasons
from alcore.ui import charts, colours, saving
from alcore.ui.components import route, script
from alcore.ui.dealing import Call
from alcore.ui.desks import Desk
from alcore.words import some

CARD = Path(__file__).with_name("card")
SIDES = {"frame": 700, "screen": 1400, "full": 6000}  # longest edge: in a burst, alone, zoomed
FOUND = 8  # items offered for a name that is being typed
HISTORY = 20  # actions that the card can undo before it must ask for more


def _save(desk: Desk, body: Any) -> Response:
    notes = saving.save(desk.project.store, body["entries"])
    return JSONResponse({"settled": [entry["id"] for entry in body["entries"]], "notes": notes})


def _questions(desk: Desk, body: Any) -> Response:
    store, history = desk.project.store, desk.log.latest(HISTORY)
    revision = store.revision() or ""
    call = Call(
        str(body["tab"]),
        [(int(item), label and int(label)) for item, label in body["showing"]],
        str(body.get("mode", "pair")),
        body.get("item") and int(body["item"]),
        bool(body.get("revisit")),
        [past.item for past in history if past.label is None],
    )
    handout = desk.hand_out(call)
    return JSONResponse(
        {
            "questions": [question._asdict() for question in handout.questions],
            "sketches": {item: sketch._asdict() for item, sketch in handout.sketches.items()},
            "skipped": handout.skipped,
            "finished": handout.finished,
            "note": handout.note,
            "history": [past._asdict() for past in history],
            "undone": desk.log.latest_undone(HISTORY),
            "revision": revision,
            "labels": None if body.get("revision") == revision else labels(desk),
        }
    )


def labels(desk: Desk) -> list[dict[str, object]]:
    return [
        {"id": label, "name": name, "description": text, "colour": colours.of_label(label)}
        for label, (name, text) in desk.project.store.label_texts().items()
    ]


def _find(desk: Desk, body: Any) -> Response:
    return JSONResponse([[item.id, item.name] for item in desk.find(str(body["text"]), FOUND)])


def _view(desk: Desk, body: Any) -> Response:
    return JSONResponse(views.view(desk.project.store, int(body["item"]), int(body["label"] or 0)))


def _curves(desk: Desk, _: Any) -> Response:
    store = desk.project.store
    yes, no, skipped, missing = desk.log.tally()
    model_labelled = bool(demo.truth_notes(desk.project))
    return JSONResponse(
        {
            "panels": charts.panels(
                curves.read(store, charts.POINTS), store.labels, model_labelled=model_labelled
            ),
            "tally": f"{yes:,} yes, {no:,} no" + (f", {skipped:,} skipped" if skipped else ""),
            "missing": f"No yes yet: {some(missing, 5)}" if missing else "",
        }
    )


def _item(desk: Desk, body: Any) -> Response:
    return JSONResponse({a.label: a.reply for a in desk.log.standing(int(body["item"]))})


def _why(desk: Desk, body: Any) -> Response:
    with desk.reading() as beliefs:
        why = reasons(desk.log, beliefs, int(body["item"]), int(body["label"]))
    moves = {"on_yes": why.on_yes, "on_no": why.on_no}
    return JSONResponse(why._asdict() | {k: [m._asdict() for m in v] for k, v in moves.items()})


def _picture(desk: Desk, body: Any) -> Response:
    content = views.picture(
        desk.project.store, int(body["item"]), SIDES[body["size"]], int(body.get("page", 0))
    )
    return Response(content, media_type="image/jpeg")


ROUTES = [
    route("save", _save),
    route("questions", _questions),
    route("item", _item),
    route("find", _find),
    route("view", _view),
    route("why", _why),
    route("picture", _picture),
    route("curves", _curves),
    script("plotly.js", standalone.PLOTLY),
    *(script(file.name, file) for file in CARD.glob("*.js")),
]
