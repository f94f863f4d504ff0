"""What was computed from the items, by digest: their vectors, and the text in a document's file.

It can all be computed again, so what is found damaged is thrown away, never trusted. The user's own
vectors can't be, so they are with the answers. A text's vector is its passages' ones end to end.
"""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from alcore.errors import AlcoreError
from alcore.project.database import DamagedError, journal, require_only_data, transaction
from alcore.project.store import OWN, Store

Vector = NDArray[np.float32]
#: Several, as the rows of a table or as a list.
Rows = Vector | list[Vector]
Kept = TypeVar("Kept")
FILE = "vectors.sqlite"
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS vectors
        (digest BLOB PRIMARY KEY, checksum INTEGER NOT NULL, vector BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS documents
        (digest BLOB PRIMARY KEY, checksum INTEGER NOT NULL, json BLOB NOT NULL);
"""
_VECTOR = "CAST(digest AS BLOB), checksum, CAST(vector AS BLOB)"
_DOCUMENT = "CAST(digest AS BLOB), checksum, CAST(json AS BLOB)"
_OWN = "FROM items JOIN contents ON item = id WHERE digest IS NOT NULL"
# A full or locked disk is neither of these: `transaction` has put that in words.
_DAMAGE = (DamagedError, sqlite3.DatabaseError)


def to_blob(vector: Vector) -> bytes:
    return vector.astype("<f4").tobytes()


def from_blob(blob: bytes) -> Vector:
    return np.frombuffer(blob, "<f4")


class Stored(Mapping[bytes, Vector]):
    """Vectors by digest, end to end in one block of memory, which is given back whole."""

    def __init__(self, blobs: Iterable[tuple[bytes, bytes]] = ()) -> None:
        self._places: dict[bytes, int] = {}
        block, ends = bytearray(), [0]
        for digest, blob in blobs:
            if digest not in self._places:
                self._places[digest] = len(self._places)
                block += blob
                ends.append(len(block))
        self._numbers, self._ends = np.frombuffer(block, "<f4"), np.array(ends) // 4

    @classmethod
    def of(cls, vectors: Iterable[tuple[bytes, Vector]]) -> Self:
        return cls((digest, to_blob(vector)) for digest, vector in vectors)

    def __getitem__(self, digest: bytes) -> Vector:
        place = self._places[digest]
        return self._numbers[self._ends[place] : self._ends[place + 1]]

    def __contains__(self, digest: object) -> bool:
        return digest in self._places

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def take(self, digests: Sequence[bytes]) -> Rows:
        """As the rows of a new table, or as a list where their lengths differ, as texts' do."""
        places = list(map(self._places.__getitem__, digests))
        if len(lengths := np.unique(np.diff(self._ends))) == 1:
            return self._numbers.reshape(len(self), lengths[0])[places]
        spans = list(pairwise(self._ends.tolist()))
        return [self._numbers[slice(*spans[place])] for place in places]


def digests(store: Store) -> set[bytes]:
    """Which contents have a vector, without reading or checking the vectors."""
    if store.encoder != OWN:
        return Vectors(store.folder).digests()
    with store.transaction() as db:
        return {digest for (digest,) in db.execute(f"SELECT digest {_OWN}")}


def load(store: Store) -> Stored:
    if store.encoder != OWN:
        return Vectors(store.folder).load()
    with store.transaction() as db:
        return Stored(db.execute(f"SELECT digest, vector {_OWN} ORDER BY id"))


class Vectors:
    def __init__(self, folder: Path) -> None:
        self._file = folder / FILE

    def add(
        self,
        vectors: Mapping[bytes, Vector],
        texts: Mapping[bytes, tuple[str, Sequence[int]]] | None = None,
    ) -> None:
        """`texts` are documents' texts, each with the places where its pages start."""
        blobs = {digest: to_blob(vector) for digest, vector in vectors.items()}
        documents = {digest: json.dumps(text).encode() for digest, text in (texts or {}).items()}
        try:
            self._write(blobs, documents)
        except _DAMAGE:
            self._discard()
            self._write(blobs, documents)

    def digests(self) -> set[bytes]:
        return self._select("vectors", "CAST(digest AS BLOB)", lambda rows: {d for (d,) in rows})

    def load(self) -> Stored:
        """All that are sound. Afterwards the file holds no other, so the rest are made again."""
        # The index is read first, since rows may be added between the two readings.
        listed, damaged = self.digests(), list[object]()
        stored = self._select("vectors", _VECTOR, lambda rows: Stored(_sound(rows, damaged)))
        listed.difference_update(stored)
        if damaged or listed:
            documents = self._select("documents", _DOCUMENT, _blobs)
            self._discard()
            self._write({digest: to_blob(vector) for digest, vector in stored.items()}, documents)
        return stored

    def some(self, digests: Sequence[bytes]) -> dict[bytes, Vector]:
        blobs = self._select("vectors", _VECTOR, _blobs, digests)
        return {digest: from_blob(blobs[digest]) for digest in digests if digest in blobs}

    def text(self, digest: bytes) -> tuple[str, tuple[int, ...]] | None:
        if blob := self._select("documents", _DOCUMENT, _blobs, [digest]).get(digest):
            text, pages = json.loads(blob)
            return text, tuple(pages)
        return None

    def texts(self) -> Iterator[tuple[bytes, str]]:
        """Each document's digest and text."""
        for digest, blob in self._select("documents", _DOCUMENT, _blobs).items():
            yield digest, json.loads(blob)[0]

    def _write(self, vectors: Mapping[bytes, bytes], documents: Mapping[bytes, bytes]) -> None:
        with transaction(self._file, write=True, script=_SCHEMA) as db:
            require_only_data(db, self._file)
            for table, blobs in ("vectors", vectors), ("documents", documents):
                db.executemany(
                    f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)",
                    ((digest, zlib.crc32(digest + blob), blob) for digest, blob in blobs.items()),
                )

    def _select(
        self,
        table: str,
        columns: str,
        keep: Callable[[Iterable[Any]], Kept],
        only: Sequence[bytes] | None = None,
    ) -> Kept:
        """What `keep` makes of the rows, one at a time. A damaged file has none."""
        where = "" if only is None else f"WHERE digest IN ({', '.join('?' * len(only))})"
        if self._file.exists():
            try:
                with transaction(self._file) as db:
                    require_only_data(db, self._file)
                    if db.execute(f"PRAGMA table_info({table})").fetchone():
                        query = f"SELECT {columns} FROM {table} {where}"
                        return keep(db.execute(query, only or ()))
            except _DAMAGE:
                self._discard()
        return keep(())

    def _discard(self) -> None:
        try:
            journal(self._file).unlink(missing_ok=True)
            self._file.unlink(missing_ok=True)
        except OSError as error:
            raise AlcoreError(
                f"{self._file} is damaged and can't be made again ({error.strerror}); copy the "
                "project to a folder that you can change."
            ) from error


def _sound(rows: Iterable[Any], damaged: list[object]) -> Iterator[tuple[bytes, bytes]]:
    for digest, checksum, blob in rows:
        if digest and blob is not None and zlib.crc32(digest + blob) == checksum:
            yield digest, blob
        else:
            damaged.append(digest)


def _blobs(rows: Iterable[Any]) -> dict[bytes, bytes]:
    return dict(_sound(rows, []))
