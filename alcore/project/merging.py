"""Merging labels, and undoing it. Each runs in its caller's `Store.revise` transaction.

A merged label means "any of its parts". It is a new label, and the parts are only set aside. The
answers that follow for it are written into the very actions that they follow from, so they keep
their annotator and time, and go when those actions are undone.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from sqlite3 import Connection

from alcore.project import conflicts, labels, standing
from alcore.project.log import Answer, standing_answers


def merge(db: Connection, parts: Sequence[int], into: str) -> None:
    """Yes where any part is yes, no where every part is no, and otherwise unknown."""
    conflicts.require_none(db, parts)
    for part in parts:
        labels.remove(db, part)
    (merged,) = labels.add(db, [into]).values()
    db.executemany("UPDATE labels SET merged_into = ? WHERE id = ?", ((merged, p) for p in parts))
    _carry_up(db, parts, merged)
    db.execute(
        "INSERT INTO truth (item, label, value) SELECT item, :merged, max(value) FROM truth "
        "WHERE label IN (SELECT id FROM labels WHERE merged_into = :merged) "
        "GROUP BY item HAVING max(value) OR count(*) = :parts",
        {"merged": merged, "parts": len(parts)},
    )
    db.execute(
        "INSERT OR IGNORE INTO examples (label, digest, name) SELECT ?1, digest, name "
        "FROM examples WHERE label IN (SELECT id FROM labels WHERE merged_into = ?1)",
        (merged,),
    )


def catch_up(db: Connection) -> None:
    """After an undo, give the merged labels the parts' answers that now stand again."""
    for merged, parts in sorted(parts_by_label(db).items()):
        _carry_up(db, list(parts), merged)


def _carry_up(db: Connection, parts: Sequence[int], merged: int) -> None:
    """What follows from the parts, wherever the merged label has no yes or no."""
    files = standing.originals(db)
    decided = {files[a.item] for a in standing_answers(db, of=[merged]) if a.reply != "skip"}
    by_file = defaultdict(list)
    for answer in standing_answers(db, of=parts):
        if files[answer.item] not in decided:
            by_file[files[answer.item]].append(answer)
    grounds = []
    for answers in by_file.values():
        grounds += [[answer] for answer in answers if answer.reply == "yes"]
        if sum(answer.reply == "no" for answer in answers) == len(parts):
            grounds.append(answers)
    _carry(db, grounds, [merged])


def parts_by_label(db: Connection) -> defaultdict[int, dict[int, str]]:
    """For each merged label, the names of its parts by their ids."""
    found = defaultdict[int, dict[int, str]](dict)
    query = "SELECT merged_into, id, name FROM labels WHERE merged_into != id"
    for merged, part, name in db.execute(query):
        found[merged][part] = name
    return found


def unmerge(db: Connection, merged: int) -> int:
    """Bring the parts back. A no given since is a no to each.

    A yes given since does not say which part it was for, so it stays with the merged label, which
    is removed and can be restored. Returns the number of those.
    """
    conflicts.require_none(db, [merged])
    parts = list(parts_by_label(db)[merged])
    given = set(
        db.execute(
            "SELECT action, item FROM answers "
            "WHERE label = ? AND id NOT IN (SELECT answer FROM carried)",
            (merged,),
        )
    )
    answers = standing_answers(db, of=[merged])
    yeses = sum(a.reply == "yes" and (a.action, a.item) in given for a in answers)
    labels.remove(db, merged)
    labels.restore(db, parts)
    carried_up = {(a.action, a.item) for a in standing_answers(db, of=parts)}
    noes = [[a] for a in answers if a.reply == "no" and (a.action, a.item) not in carried_up]
    _carry(db, noes, parts)
    if not yeses:  # it holds nothing that its parts lack, so it is not offered for restoring
        db.execute("UPDATE labels SET merged_into = id WHERE id = ?", (merged,))
    return yeses


def _carry(db: Connection, grounds: Sequence[list[Answer]], to: Sequence[int]) -> None:
    """Write, for each label, what each group of like answers shows, as the last of them gave it.

    It is no audit answer even where they were, since its pair was never drawn.
    """
    of = json.dumps(list({answer.label for answers in grounds for answer in answers}))
    rows = db.execute(
        "SELECT action, item, label, id FROM answers "
        "WHERE label IN (SELECT value FROM json_each(?))",
        (of,),
    )
    ids = {(action, item, label): answer for action, item, label, answer in rows}
    for answers in grounds:
        sources = [ids[a.action, a.item, a.label] for a in sorted(answers, key=lambda a: a.time)]
        for label in to:
            new = db.execute(
                "INSERT INTO answers (action, item, label, answer, given_by, given_at) "
                "SELECT action, item, ?, answer, given_by, given_at FROM answers WHERE id = ?",
                (label, sources[-1]),
            ).lastrowid
            db.executemany(
                "INSERT OR IGNORE INTO carried SELECT ?1, action FROM answers WHERE id = ?2 "
                "UNION ALL SELECT ?1, action FROM carried WHERE answer = ?2",
                ((new, source) for source in sources),
            )
