import json
import socket
import subprocess
import sys

import pytest

from alcore.cli import main
from tests.shapes import LABELS, command, read_csv


@pytest.fixture
def alcore(tmp_path):
    def run(*arguments):
        line = [sys.executable, "-m", "alcore", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


def test_new_status_simulate_and_export(project, alcore, tmp_path):
    (project.source / "broken.jpg").write_text("not a picture")
    (tmp_path / "labels.txt").write_text("\n".join(LABELS))
    made = alcore("new", "mine", "pictures", "--labels", "labels.txt", "--truth", "truth.csv")
    assert made.returncode == 0, made.stderr
    assert "Unreadable: broken.jpg" in made.stdout

    status = json.loads(alcore("status", "mine", "--json").stdout)
    assert (status["items"], status["answers"], status["labels"]) == (24, 0, LABELS)
    assert [list(entry) for entry in status["unreadable"]] == [["name", "reason"]]

    simulated = alcore("simulate", "mine", "--truth", "truth.csv", "--answers", 40, "--json")
    outcome = json.loads(simulated.stdout)
    assert outcome["answers"] == 40
    assert min(outcome["f1"], outcome["micro_f1"]) > 0.85

    assert alcore("export", "mine", "table.csv").returncode == 0
    assert len(read_csv(tmp_path / "table.csv")) == 24
    project.answer("00.png", "dark", True)
    assert alcore("export", "project", "answers.csv", "--format", "answers").returncode == 0
    assert [row["answer"] for row in read_csv(tmp_path / "answers.csv")] == ["yes"]


def test_add_move_and_predict_with_rows(alcore, tmp_path):
    (tmp_path / "may.csv").write_text("mass,code,length\n1.5,007,2\n3,b,4\n")
    (tmp_path / "june.csv").write_text("mass,code,length\n5,c,6\n,d,\n")
    assert alcore("new", "p", "may.csv", "--labels", "fox", "--id-column", "code").returncode == 0
    predicted = alcore("predict", "p", "june.csv", "out.csv")
    assert (predicted.returncode, "Unreadable: d: it has no" in predicted.stderr) == (0, True)
    assert [row["item"] for row in read_csv(tmp_path / "out.csv")] == ["c"]
    assert "Added 1 row.\nItems:   3 rows" in alcore("add", "p", "june.csv").stdout
    (tmp_path / "june.csv").rename(tmp_path / "summer.csv")
    assert "summer.csv" in alcore("move", "p", "summer.csv").stdout


def test_bursts_and_examples(project):
    assert "24 pictures in 24 events" in command("bursts", project.path, "on", "--gap", 9)
    assert "has 1 example" in command("example", project.path, "dark", project.source / "00.png")
    assert (project.bursts, project.examples) == (9, [("dark", "00.png")])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("status nowhere", "not a project"),
        ("open pictures", "not a project"),
        ("new mine pictures", "--labels"),
        ("new mine pictures/00.png --labels a", "not a table"),
        ("new mine pictures --labels lables.txt", "no file lables.txt"),
        ("new mine pictures --labels lists/labels", "no file lists/labels"),
        ("status ~nobody-here/x", "not a project"),
        ("export project pictures", "is not a file"),
        ("export project out.csv --format excel", "choose table, answers"),
        ("simulate project --truth truth.csv --answers 5 --html truth.csv", "ends in .html"),
        ("simulate project --truth truth.csv --answers many", "--answers"),
        ("simulate project --truth truth.csv", "with --answers"),
        ("simulate project --truth truth.csv --answers 5 --quality 0.8", "add --html"),
        ("simulate project --truth truth.csv --published --mode item --html a.html", "out --mode"),
        ("simulate project --truth truth.csv --answers 5 --strategy luck", "entropy"),
    ],
)
def test_a_failure_is_one_sentence(project, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["alcore", *arguments.split()])
    with pytest.raises(SystemExit, match=r"^[12]$"):
        main()
    printed = capsys.readouterr()
    (sentence,) = printed.err.splitlines()
    assert (printed.out, cause in sentence) == ("", True)


def test_a_missing_model_says_what_to_do_and_leaves_a_project_to_resume(
    project, alcore, tmp_path, monkeypatch
):
    arguments = "new", "mine", "pictures", "--labels", "circle"
    with monkeypatch.context() as offline:
        offline.setenv("ALCORE_CACHE", str(tmp_path / "empty"))
        offline.setenv("HF_HUB_OFFLINE", "1")
        offline.delenv("ALCORE_MODEL_DIR", raising=False)
        result = alcore(*arguments)
    (sentence,) = result.stderr.splitlines()
    assert (result.returncode, "--model-dir" in sentence) == (1, True)
    assert alcore(*arguments).returncode == 0


@pytest.mark.parametrize("arguments", [[], ["open", "project"]])
def test_a_port_in_use_is_named(project, alcore, arguments):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = alcore("--port", taken.getsockname()[1], "--no-browser", *arguments)
    assert (result.returncode, "is not free" in result.stderr) == (1, True)


def test_help_loads_no_heavy_library():
    code = "import sys, alcore.cli; print({'numpy', 'streamlit'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
