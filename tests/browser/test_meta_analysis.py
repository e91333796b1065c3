import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESK, PHONE
from tests.browser.test_studies import click


@pytest.mark.parametrize("viewport", [DESK, PHONE], ids=["desk", "phone"])
def test_from_an_upload_to_plots_and_subgroups(hypoweb, shared, open_page, viewport):
    with hypoweb.serving() as site:
        page = open_page(site.link, viewport)
        click(page, "Reviews", "link")
        click(page, "Use no-till")
        page.get_by_label("A table with").set_input_files(
            shared / "data/meta/classic/curtis1998.csv"
        )
        click(page, "Upload")
        page.get_by_role("group", name="Other columns").get_by_label("method").check()
        click(page, "Make the table")
        click(page, "Pooled result", "link")
        expect(page.get_by_text("The pooled effect is +29.4%")).to_be_visible()
        page.get_by_text("Choose the model").click()
        page.get_by_label("method").check()
        with page.expect_navigation():
            click(page, "Pool")

        widths = page.locator(".plot img").evaluate_all("all => all.map(one => one.naturalWidth)")
        assert len(widths) == 3 and all(250 < width < viewport["width"] for width in widths)
        with page.expect_download() as download:
            click(page, "forest.csv", "link")
        assert len(download.value.path().read_text().splitlines()) == 1 + 29
        click(page, "Subgroups", "link")
        click(page, "Search")
        expect(page.get_by_text("or higher, with 95% confidence")).to_be_visible()
