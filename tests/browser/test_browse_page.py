"""The Browse page: finding and editing, grids, and second looks."""

import pytest
from playwright.sync_api import expect

from alcore.project.demo import open_demo
from tests.browser.driver import App, press, settle, showing
from tests.shapes import triples


def laid(page, view):
    """The tiles of this view, once its list is on the page."""
    sheet = page.locator(f'.tiles[data-view="{view}"][aria-busy="false"]')
    expect(sheet).to_be_attached()
    return sheet.locator(".tile")


def turn_to(page, tab, view):
    page.get_by_role("tab", name=tab).click()
    return laid(page, view)


def marks(tiles):
    return dict(tiles.evaluate_all("all => all.map(t => [t.dataset.item, t.dataset.mark])"))


def stored(project):
    """Every answer in the log that is not undone, so that a doubled one shows."""
    return sorted(given[:3] for given in project.history(999))


@pytest.fixture
def app(project, page):
    with App.alcore("open", project.path) as app:
        yield app
        assert "Traceback" not in app.printed()


def test_a_grid_answers_what_was_seen_once_and_is_undone_whole(project, app, page, tmp_path):
    page.goto(app.url)
    showing(page)
    asked = (*press(page, "n"), "no")
    settle(page)
    label = next(name for name in project.labels if name != asked[1])
    broken = project.candidates(label, 1)[0].item
    page.route(
        "**/browse-thumbnail",
        lambda route: (
            route.fulfill(status=503, json={"problem": "It can't be shown."})
            if route.request.post_data_json["item"] == project.store.item_id(broken)
            else route.continue_()
        ),
    )
    page.set_viewport_size({"width": 900, "height": 560})  # rows of four, of which three show
    page.get_by_role("link", name="Browse").click()
    laid(page, "items")
    page.get_by_label("Label", exact=True).select_option(label=label)
    tiles = turn_to(page, "Label a grid", "grid")
    seen = page.locator(".tile[data-seen]")
    expect(page.locator('.tile[data-mark="out"]')).to_have_attribute("data-item", broken)
    in_view = page.locator('.tile:not([data-mark="out"])').evaluate_all(
        """all => all.filter(t => t.getBoundingClientRect().bottom - 0.2 * t.offsetHeight
            <= t.parentElement.getBoundingClientRect().bottom).length"""
    )
    assert 3 < in_view < 20
    expect(seen).to_have_count(in_view)
    page.get_by_role("button", name="All no").click()
    seen.nth(0).get_by_role("checkbox").click()
    seen.nth(1).get_by_role("button", name="Not sure").click()
    given = marks(seen)
    assert sorted(given.values()) == ["no"] * (in_view - 2) + ["skip", "yes"]
    expected = sorted([asked, *((item, label, mark) for item, mark in given.items())])

    # The app stores the grid but its word is lost, so the page sends it again.
    page.route("**/save", lambda route: (route.fetch(), route.abort()), times=1)
    page.evaluate(
        """() => [1, 2].forEach(() => document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Enter", bubbles: true })))"""
    )
    expect(laid(page, "grid")).to_have_count(24 - len(given))
    settle(page)
    assert stored(project) == expected
    assert broken not in given

    page.keyboard.press("u")
    expect(tiles).to_have_count(24)
    settle(page)
    assert stored(project) == [asked]
    expect(seen).to_have_count(len(given))
    assert marks(seen) == given
    page.get_by_role("button", name="Confirm").click()
    expect(laid(page, "grid")).to_have_count(24 - len(given))

    page.set_viewport_size({"width": 1366, "height": 768})
    page.get_by_role("link", name="Label").click()
    showing(page)
    page.keyboard.press("u")
    expect(page.get_by_text("Undone. Here is that question again.")).to_be_visible()
    settle(page)
    expected.remove(asked)
    assert stored(project) == expected

    page.unroute("**/browse-thumbnail")
    page.get_by_role("link", name="Browse").click()
    laid(page, "grid")
    tile = turn_to(page, "History", "history").first
    cleared = tile.get_attribute("data-item")
    tile.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Took back 1 answer.")).to_be_visible()
    settle(page)
    assert stored(project) == [answer for answer in expected if answer[0] != cleared]


def test_documents_are_found_edited_looked_at_again_and_settled(page, tmp_path):
    project, owl = open_demo("document"), "Barn owl.txt"
    truth = {(item, label): value for item, label, value in project.store.truth()}
    labels = project.store.labels
    birds = next(label for label in labels if truth[project.store.item_id(owl), label])
    name, other = labels[birds], next(labels[label] for label in labels if label != birds)
    project.answer_items(name, {i.name: truth[i.id, birds] for i in project.store.items()[::4]})
    project.answer(owl, other, False)
    (tmp_path / "theirs.csv").write_text(
        f"item,label,answer,annotator\n{owl},{other},yes,<b>2</b>\n"
    )

    with App.alcore("open", project.path) as app:
        page.goto(f"{app.url}/project")
        page.get_by_role("tab", name="Import").click()
        page.locator("input[type=file]").set_input_files(tmp_path / "theirs.csv")
        expect(page.get_by_text("0 of 1 answers agree")).to_be_visible()
        page.get_by_role("button", name="queue 1 conflict").click()
        page.get_by_role("button", name="Settle them").click()
        expect(laid(page, "conflicts")).to_have_count(1)

        expect(turn_to(page, "All documents", "items")).to_have_count(24)
        page.get_by_label("Answering as").fill("first")
        page.keyboard.press("Enter")
        expect(page.get_by_text("stored as first's")).to_be_visible()
        page.get_by_label("Search").fill("MOTTLED rodent")
        expect(page.locator(".tile mark")).to_have_text(["mottled", "rodent"])
        laid(page, "items").get_by_role("button", name=owl).click()
        opened = page.get_by_role("dialog")
        expect(opened.get_by_text("yes from <b>2</b>")).to_be_visible()
        opened.get_by_role("group", name=name).get_by_role("button", name="No").click()
        expect(opened.get_by_text("first · ")).to_be_visible()
        opened.get_by_role("button", name="More like this one").click()
        tiles = page.locator(".tile")
        expect(tiles).to_have_count(24)
        assert list(marks(tiles)) == project.browse(like=owl)[:24]

        slip = turn_to(page, "Look again", "slips").filter(has=page.get_by_label(owl))
        slip.get_by_role("button", name="Keep no").click()
        settle(page)
        assert owl not in [slip.item for slip in project.slips()]

        turn_to(page, "Conflicts", "conflicts").get_by_role("button", name="Yes").click()
        expect(page.get_by_text("Agreement with theirs.csv")).to_be_visible()
        expect(page.locator(".count")).to_be_hidden()
        assert project.conflicts() == []

        page.reload()
        expect(laid(page, "conflicts")).to_have_count(0)
        tiles = turn_to(page, "History", "history")
        tiles.nth(1).get_by_role("button", name="Yes").click()
        tiles.nth(0).get_by_role("button", name="Undo").click()
        expect(page.locator(".count")).to_have_text("1")
        assert {(owl, name, "yes"), (owl, other, "no")} < set(triples(project))
        assert project.history(1)[0].annotator == "first"
        assert "Traceback" not in app.printed()
