"""Reading one item, whatever its kind, into its digest and its vector."""

from collections.abc import Callable, Set
from pathlib import Path
from typing import NamedTuple

from alcore.encoders import dinov2, minilm, weights
from alcore.errors import AlcoreError, UnreadableError
from alcore.items.documents import Document, read_document
from alcore.items.pictures import capture_time, load_picture
from alcore.project import source, vectors
from alcore.project.store import OWN, Item, Kind, Store
from alcore.project.vectors import Vector

MODELS = {one.name: one for one in (weights.PICTURES, weights.FULL_PICTURES)} | minilm.MODELS


class Read(NamedTuple):
    #: With its digest, or with the reason why it can't be read.
    item: Item
    #: None if it has one already.
    vector: Vector | None = None
    #: What a document's file says.
    document: Document | None = None


class Job(NamedTuple):
    """All that is needed to read an item away from its project."""

    item: Item
    #: Its file, or its text in a table.
    content: Path | str


def model(encoder: str) -> weights.Model | None:
    """What a project with this encoder needs. None if the vectors are the user's own."""
    if encoder not in (OWN, *MODELS):
        raise AlcoreError(
            f"This project's vectors were made by {encoder}, which this alcore lacks; "
            "open it with the version that made it."
        )
    return MODELS.get(encoder)


class Decoder:
    """Threads may share one. With no `model` it only finds whether an item can be shown."""

    def __init__(self, kind: Kind, model: Path | None) -> None:
        self._kind, self._read = kind, (_pictures if kind == "picture" else _documents)(model)

    def read(self, job: Job, known: Set[bytes | None]) -> Read:
        """A file whose digest is `known` is not encoded again."""
        item, file = job
        if not isinstance(file, Path):
            return self._read(item, file)
        try:
            digest = source.digest(file)
            if item.absent and digest != item.digest:
                raise UnreadableError("its file has been deleted or replaced")
            taken = capture_time(file) if self._kind == "picture" else None
            read = Read(item._replace(digest=digest, taken=taken))
            if digest not in known:
                read = self._read(read.item, file)
            if digest is None:
                raise UnreadableError("it changed while it was being read")
        except UnreadableError as error:
            return Read(item._replace(problem=str(error)))
        return read


class Reader:
    """A `Decoder` for one project's items. Threads may share one."""

    def __init__(self, store: Store, model: Path | None) -> None:
        self._store, self._sources = store, store.sources()
        self.decoder = Decoder(store.kind, model)
        #: The digests that have a vector.
        self.known: set[bytes | None] = {*vectors.digests(store)}

    def job(self, item: Item) -> Job | Read:
        """What is left to do; or the outcome, if that is nothing."""
        if item.source not in self._sources:  # added since the encoding began
            self._sources = self._store.sources()
        origin = self._sources[item.source]
        if origin.form == "table":
            known = item.digest in self.known
            return Read(item) if known else Job(item, self._store.content(item.id)[1])
        try:
            file = source.locate(origin.path, item.path, item.digest)
        except UnreadableError as error:  # with no stamp, it is tried again by `add`
            return Read(item._replace(stamp=None, problem=str(error)))
        return Job(item._replace(stamp=source.stamp(file), problem=None), file)

    def read(self, item: Item) -> Read:
        job = self.job(item)
        return job if isinstance(job, Read) else self.decoder.read(job, self.known)


def _pictures(model: Path | None) -> Callable[[Item, Path | str], Read]:
    encoder = model and dinov2.Encoder(model, threads=1)

    def read(item: Item, file: Path | str) -> Read:
        if encoder:
            return Read(item, encoder.encode(Path(file)))
        load_picture(Path(file), 1)
        return Read(item)

    return read


def _documents(model: Path | None) -> Callable[[Item, Path | str], Read]:
    encoder = model and minilm.Encoder(model, threads=1)

    def read(item: Item, content: Path | str) -> Read:
        document = read_document(content) if isinstance(content, Path) else None
        text = document.text if document else str(content)
        return Read(item, encoder.encode(text).ravel() if encoder else None, document)

    return read
