"""The demos: drawings and documents that come with the app, with their vectors and their truth."""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

from alcore.errors import AlcoreError
from alcore.formats import labels as labels_format
from alcore.formats import sheets
from alcore.items.documents import read_document
from alcore.places import BUNDLE, home
from alcore.project import guides, source
from alcore.project.log import Log
from alcore.project.project import Project
from alcore.project.store import FILE, Kind
from alcore.project.vectors import Vectors

ASSETS = BUNDLE / "assets" / "demo"
PICTURES = ASSETS / "pictures"
DOCUMENTS = BUNDLE / "assets" / "demo-documents" / "documents"
MODEL_LABELLED = "The demo's truth is model-labelled: no person has checked it."

#: Each demo's name, and the folder of its items. Its other files lie beside that folder.
_DEMOS: dict[Kind, tuple[str, Path]] = {
    "picture": ("Demo", PICTURES),
    "document": ("Demo of documents", DOCUMENTS),
}


def folder(kind: Kind = "picture") -> Path:
    return home() / _DEMOS[kind][0]


def folders() -> dict[Path, Kind]:
    """Where the demos are kept, whether or not they have been made yet."""
    return {folder(kind): kind for kind in _DEMOS}


def open_demo(kind: Kind = "picture") -> Project:
    """A demo project, made on first use. Each step is skipped once it is done."""
    _, items = _DEMOS[kind]
    if (folder(kind) / FILE).exists():
        project = Project.open(folder(kind))
    else:
        labels, thorough = _labels(items.parent), kind == "picture"  # as its vectors were made
        project = Project.create(folder(kind), items, labels, thorough=thorough, encode=False)
    if not project.source.exists():  # the app has been installed somewhere else
        project.move_source(items)
    status = project.status()
    if project.source == items and status.encoded < status.items:
        if not status.encoded and status.labels == _labels(items.parent):
            project.set_truth(items.with_name("truth.csv"))
        _give_vectors(project, items)
    return project


def reset(kind: Kind = "picture") -> Path | None:
    """Make way for a new demo. One that holds any work is put aside, and its place returned."""
    project = open_demo(kind)
    _, items = _DEMOS[kind]
    as_shipped = [(label, labels_format.description(label)) for label in _labels(items.parent)]
    worked_on = (
        Log(project.store).last_action()
        or project.sources != [items]
        or list(project.store.label_texts().values()) != as_shipped
        or guides.examples(project.store)
    )
    shelf = home() / "Earlier demos"
    try:
        shelf.mkdir(exist_ok=True)
        dated = tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d %H.%M "), dir=shelf)
        kept = project.path.rename(Path(dated, project.path.name))
    except OSError as error:
        raise AlcoreError(
            f"The demo can't be put aside ({error.strerror}); close what is using {project.path}."
        ) from error
    if not worked_on:
        shutil.rmtree(dated, ignore_errors=True)
    return kept if worked_on else None


def truth_notes(project: Project) -> list[str]:
    """What to say wherever a demo's truth is used to measure."""
    return [MODEL_LABELLED] if project.source == PICTURES else []


def _labels(assets: Path) -> list[str]:
    if (assets / "labels.txt").exists():
        return labels_format.read(assets / "labels.txt")
    return sheets.read_rows(assets / "truth.csv")[0][1:]


def _give_vectors(project: Project, files: Path) -> None:
    """Items that the user has added are left to be encoded as usual."""
    with np.load(files.with_name("vectors.npz")) as file:
        shipped = dict(file)
    features = dict(zip(shipped["names"].tolist(), shipped["features"], strict=True))
    items = [
        item._replace(digest=source.digest(files / item.name))
        for item in project.store.items()
        if item.source == 1 and item.name in features
    ]
    names = {item.digest: item.name for item in items if item.digest}
    vectors, texts = {digest: features[name] for digest, name in names.items()}, {}
    if project.kind == "document":
        texts = {digest: read_document(files / name) for digest, name in names.items()}
        for label, vector in zip(_labels(files.parent), shipped["label_vectors"], strict=True):
            vectors[guides.label_key(label, labels_format.description(label))] = vector
    Vectors(project.path).add(vectors, texts)
    project.store.update_items(items)
