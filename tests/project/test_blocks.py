"""A table that is written a block at a time is the table that is written whole."""

import numpy as np
import pytest

from alcore import Project
from alcore.formats import sheets
from alcore.project import guesses


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_blocks_give_the_same_file(tmp_path, monkeypatch, suffix):
    numbers = np.random.default_rng(0).standard_normal((40, 5))
    names = [*(f"item {n}" for n in range(39)), "the last, café"]
    lines = [
        f'"{name}",' + ",".join(map(str, row)) for name, row in zip(names, numbers, strict=True)
    ]
    (tmp_path / "features.csv").write_text("\n".join(["id,a,b,c,d,e", *lines]), encoding="utf-8")
    answers = "item,label,answer\nitem 2,sea,yes\nitem 20,sea,no\nitem 35,sky,skip\n"
    (tmp_path / "answers.csv").write_text(answers)
    project = Project.create(tmp_path / "project", tmp_path / "features.csv", ["sea", "sky"])
    project.import_answers(tmp_path / "answers.csv")

    moved = [line.replace('",', '",1', 1).replace("1-", "-1") for line in lines[::3]]
    others = ["id,a,b,c,d,e", *(line.replace('"', '"new ', 1) for line in moved), *lines[:4]]
    (tmp_path / "others.csv").write_text("\n".join(others), encoding="utf-8")

    def predicted():
        found = project.predict(tmp_path / "others.csv", tmp_path / f"predicted{suffix}").found
        return found, sheets.read_rows(tmp_path / f"predicted{suffix}")

    project.export(tmp_path / f"whole{suffix}")
    at_once = predicted()
    monkeypatch.setattr(guesses, "BLOCK", 14)
    project.export(tmp_path / f"blocks{suffix}")
    whole, blocks = (sheets.read_rows(tmp_path / f"{name}{suffix}") for name in ("whole", "blocks"))
    assert blocks == whole
    assert predicted() == at_once
    assert [row[:7] for row in at_once[1][-4:]] == [row[:7] for row in whole[1:5]]
    assert [row[0] for row in blocks[1:]] == names
    assert blocks[3][3] == blocks[21][3] == "answer"
