"""Changes to the table of labels. Each runs in its caller's `Store.revise` transaction."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from alcore.errors import AlcoreError
from alcore.formats.labels import Label, check, description, fold


def current(db: Connection) -> dict[int, Label]:
    rows = db.execute("SELECT id, name, description FROM labels WHERE NOT removed ORDER BY id")
    return {label: Label(name, about) for label, name, about in rows}


def find(db: Connection, name: str) -> int:
    return find_all(db, [name])[name]


def find_all(db: Connection, names: Iterable[str]) -> dict[str, int]:
    """Their ids, by the names as they are given, in whatever case."""
    query, ids, folded = "SELECT id, name FROM labels WHERE NOT removed", {}, dict[str, int]()
    for name in names:
        storable = name.isprintable()  # a byte that is no text can't be given to SQLite
        if exact := storable and db.execute(f"{query} AND name = ?", (name,)).fetchone():
            ids[name] = exact[0]
            continue
        folded = folded or {fold(other): label for label, other in db.execute(query)}
        if fold(name) not in folded:
            raise AlcoreError(f'The project has no label "{name}"; check its spelling.')
        ids[name] = folded[fold(name)]
    return ids


def add(db: Connection, labels: Iterable[str]) -> dict[str, int]:
    """Add labels that nothing is known of. Returns their ids by their names, as tidied."""
    given = list(labels)
    insert = "INSERT INTO labels (name, description) VALUES (?, ?) RETURNING id"
    return {
        str(label): db.execute(insert, (str(label), description(label))).fetchone()[0]
        for label in (_admit(db, given) if given else [])
    }


def change(db: Connection, label: int, name: str, about: str) -> None:
    way_out = "choose another name, or merge the two"
    (new,) = _admit(db, [Label(name, about)], instead_of=label, way_out=way_out)
    db.execute(
        "UPDATE labels SET name = ?, description = ? WHERE id = ?",
        (str(new), description(new), label),
    )


def remove(db: Connection, label: int) -> None:
    db.execute("UPDATE labels SET removed = 1 WHERE id = ?", (label,))


def restore(db: Connection, labels: Sequence[int]) -> None:
    names = dict(db.execute("SELECT id, name FROM labels"))
    _admit(db, [names[label] for label in labels], way_out="rename that one first")
    db.executemany("UPDATE labels SET removed = 0, merged_into = NULL WHERE id = ?", zip(labels))


def restorable(db: Connection) -> dict[int, str]:
    """The removed labels, less those that live on in a merged one."""
    return dict(db.execute("SELECT id, name FROM labels WHERE removed AND merged_into IS NULL"))


def _admit(
    db: Connection,
    labels: list[str],
    *,
    instead_of: int | None = None,
    way_out: str = "choose another name",
) -> list[str]:
    """The labels tidied, or an error if they can't stand beside the project's own."""
    new = check(labels)
    others = {fold(name): name for label, name in current(db).items() if label != instead_of}
    for name in new:
        if taken := others.get(fold(name)):
            raise AlcoreError(f'The project has a label "{taken}" already; {way_out}.')
    check([*others.values(), *new])
    return new
