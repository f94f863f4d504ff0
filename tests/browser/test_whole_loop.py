import shutil

from playwright.sync_api import expect

from alcore import Project
from alcore.encoders.weights import model_path
from tests.browser.driver import QUESTION, App, press, settle, showing
from tests.shapes import LABELS, draw_shapes, read_csv, triples

ENCODING = 180_000  # ms to wait for the real picture model


def click(page, name):
    page.get_by_role("button", name=name).click()


def test_from_a_folder_to_an_exported_table(page, home, tmp_path, encoded_shapes):
    draw_shapes(tmp_path / "user" / "survey" / "shapes", 220)
    (tmp_path / "user" / "survey" / "shapes" / "broken.jpg").write_bytes(b"")
    truth_file = tmp_path / "user" / "survey" / "truth.csv"
    truth = {row["item"]: row for row in read_csv(truth_file)}
    user = {"HOME": str(tmp_path / "user"), "USERPROFILE": str(tmp_path / "user")}

    with App.alcore(env=user | {"ALCORE_CACHE": str(model_path().parent)}) as app:
        page.goto(app.url)
        for name in ("Start a project", "Choose a folder", "survey", "shapes"):
            click(page, name)
        expect(page.get_by_text("Here: 221 pictures")).to_be_visible()
        click(page, "Use this folder")
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.get_by_role("textbox", name="What might").fill(", ".join(LABELS))
        page.get_by_text("Give an example").click(delay=300)  # as slow as a hand, or slower
        tiles = page.locator('[class*="st-key-pick-"] button:visible')
        expect(tiles.nth(10)).to_be_attached()
        example = next(name for name in tiles.all_text_contents() if truth[name]["circle"] == "1")
        page.get_by_role("button", name=example, exact=True).click()
        expect(page.get_by_text("1 of 3 have an example")).to_be_visible()
        page.get_by_text("Give a truth file").click()
        page.locator("input[type=file]").set_input_files(truth_file)
        expect(page.get_by_text("It gives the truth for 220 pictures")).to_be_visible()
        click(page, "Start labeling")

        given = [(example, "circle", "yes")]

        def answer(count):
            for _ in range(count):
                item, label = showing(page)
                given.append((item, label, "yes" if truth[item][label] == "1" else "no"))
                press(page, given[-1][2][0])
            settle(page)

        page.wait_for_selector(QUESTION, timeout=ENCODING)
        answer(1)
        app.kill()  # the laptop is closed, on most machines with the encoding unfinished
        project = Project.open(home / "shapes")
        page.goto("about:blank")
        app.start()
        page.goto(app.url)
        click(page, "Continue")
        answer(30)
        expect(page.get_by_text("Reading pictures")).to_have_count(0, timeout=ENCODING)
        expect(page.get_by_text("1 picture can't be read")).to_be_visible()
        click(page, "Export")
        with page.expect_download() as download:
            click(page, "Table of 220 pictures")
        rows = read_csv(download.value.path())
        assert "Traceback" not in app.printed()

    assert triples(project) == given
    assert sorted(row["item"] for row in rows) == sorted(truth)
    assert sum(row["circle"] == truth[row["item"]]["circle"] for row in rows) > 200


def test_with_no_network_the_page_says_what_to_do(project, page, tmp_path, monkeypatch):
    monkeypatch.delenv("ALCORE_MODEL_DIR", raising=False)
    fresh = Project.create(tmp_path / "fresh", project.source, LABELS, encode=False)
    model, cache = model_path(), tmp_path / "cache"
    with App.alcore(
        "open", fresh.path, env={"ALCORE_CACHE": str(cache), "HF_HUB_OFFLINE": "1"}
    ) as app:
        page.goto(app.url)
        expect(page.get_by_text("check the network")).to_be_visible()
        expect(
            page.get_by_role("button", name="I have the picture model in a folder")
        ).to_be_visible()
        shutil.copy(model, cache)
        click(page, "Try again")
        assert showing(page)[1] in LABELS
