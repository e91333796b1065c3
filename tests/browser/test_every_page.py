"""Every kind of page that links lead to, in a project that has used all three apps."""

import os
from pathlib import Path
from types import SimpleNamespace

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.accessibility import violations
from tests.browser.conftest import DESK, PHONE, fits_its_width
from tests.crawling import crawl, kind_of
from tests.replication.conftest import packed  # noqa: F401


def alike(path):
    name, *rest = kind_of(path).split()
    if name == "review":  # Each is opened, since only some have been screened or have tables.
        return path
    return " ".join([name, *rest[: name in ("report", "desk", "new_study")]])


def pages_of(page, address):
    """Opens each in turn, and yields its kind."""

    def get(path):
        if kind_of(path).startswith("plot"):  # slow to draw, and the pages that hold them do so
            return SimpleNamespace(headers={"Content-Type": "image"})
        answer = page.request.get(address + path, max_redirects=0)
        assert answer.status in (200, 302), path
        headers = {name.title(): value for name, value in answer.headers.items()}
        is_page = "text/html" in headers["Content-Type"] and "Content-Disposition" not in headers
        text = answer.text() if is_page else ""
        return SimpleNamespace(headers=headers, text=text)

    for path, response in crawl(get, alike=alike):
        if "<html" in getattr(response, "text", ""):
            page.goto(address + path)
            yield alike(path)


def test_each_page_passes_axe_and_fits_a_phone(
    packed,  # noqa: F811
    transactional_db,
    hypoweb,
    open_page,
):
    (hypoweb.folder / "all.zip").write_bytes(packed.with_texts.zip())
    hypoweb.json("import", "all.zip")
    found, pictures = {}, os.environ.get("SCREENSHOTS")
    with hypoweb.serving() as site:
        page = open_page(site.link)
        page.add_init_script(AXE_SCRIPT)  # so that it is compiled once, and not for each page
        for kind in pages_of(page, site.address):
            found[kind] = violations(page)
            for viewport in (PHONE, DESK):
                page.set_viewport_size(viewport)
                found[kind] += [f"wider than {viewport['width']}"] * (not fits_its_width(page))
                if pictures:
                    page.screenshot(
                        path=Path(pictures, f"{viewport['width']} {kind.replace('/', ' ')}.png"),
                        full_page=True,
                    )

    assert {kind: problems for kind, problems in found.items() if problems} == {}
    assert {"run", "comparison", "study_results", "desk", "pooled", "report review"} <= set(found)


def test_axe_reports_each_element_that_fails(open_page):
    page = open_page("about:blank")
    page.set_content(
        '<html lang="en"><title>Faults</title><p>Readable</p><p style="color: #ddd">Faint</p>'
        '<input name="first"><input name="second">'
    )
    assert sorted(violations(page)) == [
        'color-contrast: <p style="color: #ddd">Faint</p>',
        'label: <input name="first">',
        'label: <input name="second">',
    ]
