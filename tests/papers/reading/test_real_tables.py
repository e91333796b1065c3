"""The tables of fourteen real papers, and of the same papers saved in other ways."""

import csv
import re
from dataclasses import replace
from functools import cache

import pytest
from lxml import etree

from hypoweb.papers.reading.document import PaperError
from hypoweb.papers.reading.tables import read_tables
from hypoweb.papers.reading.tables.pdf import GUESSED
from metaanalysis.method.extraction.cells import NO_CONTEXT, parse
from metaanalysis.method.extraction.tables import PaperTable
from tests.browser.conftest import launch_browser, open_page  # noqa: F401
from tests.papers.reading.copies import LOOKS, as_page, placed_numbers, printed, squeezed

browser = pytest.fixture(launch_browser)

AGRONOMY = [f"agronomy/PMC{n}" for n in (5970189, 6008404, 6040750, 6110837, 6124710)]
AGRONOMY += [f"agronomy/PMC{n}" for n in (6194326, 6243077, 6313847, 6343584)]
TRIALS = [f"rct/PMC{n}" for n in (3546023, 4144850, 4550271, 5459456, 5614421)]
# For each paper with expected rows: its table of yields, and the words over their columns.
YIELDS = {
    "PMC6124710": ("Table 2", "{crop} season grain yield"),
    "PMC5970189": ("Table 3", "yield (kg"),
    "PMC6040750": ("Table 6", "grain yield"),
}


@pytest.fixture(scope="module")
def source(shared):
    return lambda paper: (shared / "data/meta/papers" / f"{paper}.xml").read_text("utf-8")


@pytest.fixture(scope="module")
def tables(source):
    return cache(lambda paper: read_tables(source(paper).encode(), "paper.xml"))


def labelled(grids, label):
    [grid] = (grid for grid in grids if grid.label == label)
    return grid


@pytest.mark.parametrize("paper", AGRONOMY + TRIALS)
def test_every_table_is_read_with_every_cell_as_printed(source, tables, paper):
    wraps = re.findall(r"<table-wrap[ >].*?</table-wrap>", source(paper), re.DOTALL)

    assert len(tables(paper)) == len(wraps) > 0
    for wrap, grid in zip(wraps, tables(paper), strict=True):
        assert re.fullmatch(r"Table \d", grid.label) and grid.caption and not grid.unread
        assert len(set(map(len, grid.cells))) == 1
        assert 0 < grid.header_rows < len(grid.cells)
        covered = {
            (row + down, column + across)
            for row, column, height, width in grid.spans
            for down in range(height)
            for across in range(width)
            if down or across
        }
        read = [
            squeezed(text)
            for row, texts in enumerate(grid.cells)
            for column, text in enumerate(texts)
            if (row, column) not in covered
        ]
        cells = etree.fromstring(wrap, etree.XMLParser(recover=True)).iter("td", "th")
        plain = [squeezed("".join(cell.itertext())) for cell in cells]
        assert list(filter(None, read)) == list(filter(None, plain))


@pytest.mark.parametrize("paper", YIELDS)
def test_each_expected_mean_is_one_named_cell_and_is_read_exactly(shared, tables, paper):
    path = shared / "data/meta/papers/agronomy/expected_model_labelled.csv"
    rows = [r for r in csv.DictReader(path.read_text("utf-8").splitlines()) if r["pmcid"] == paper]
    label, header = YIELDS[paper]
    table = PaperTable(0, labelled(tables(f"agronomy/{paper}"), label), NO_CONTEXT, list)

    def is_named(cell, row, arm):
        season, _, level = row["context"].partition("; ")
        level = level.removesuffix(" mm").split()[-1:]
        names = {name.replace("–", "-") for name in table.path(cell)}
        names = {re.sub(r"^(20\d\d-)20", r"\1", name) for name in names}
        over = " ".join(table.columns[cell.column]).lower()
        return {season, row[arm], *level} <= names and over.startswith(header.format(**row))

    assert len(rows) in (4, 12)
    for row in rows:
        for arm in ("treatment", "control"):
            [cell] = (cell for cell in table.results if is_named(cell, row, arm))
            found, spread = table.printed(cell), row[f"{arm}_sd"]
            assert (found.value, found.doubt) == (float(row[f"{arm}_mean"]), "")
            assert found.spread == (float(spread) if spread else None)


def test_years_as_sections_under_two_rows_of_headers(tables):
    grid = labelled(tables("agronomy/PMC6124710"), "Table 2")

    assert (grid.header_rows, grid.section_rows) == (2, (2, 7))
    assert grid.header_path(3) == ("Wheat season", "Grain yield (t ha^-1)")
    assert (grid.row_path(8), grid.cells[8][3]) == (("2014–15", "NTS"), "6.54ab")
    assert grid.row_path(12) == ("LSD0.05",)


def test_blank_cells_stand_for_spans_and_tests_belong_to_no_treatment(tables):
    grid = labelled(tables("agronomy/PMC6008404"), "Table 2")

    assert grid.row_path(3) == ("2015-2016", "Yangmai 18", "NH")
    assert grid.row_path(29) == ("F-value", "F-Y × C × T")


def test_a_notes_letter_is_no_part_of_a_name(tables):
    grid = labelled(tables("rct/PMC4144850"), "Table 4")

    assert grid.row_path(4) == ("Caregiver reported illness in the last 7 days^e", "HCGI")


def test_tables_stacked_under_one_header_are_doubted(tables):
    [doubt] = labelled(tables("rct/PMC3546023"), "Table 3").doubts

    assert "row 7 may take the place" in doubt


SAVED = {
    "from Notepad": lambda xml: ("\ufeff" + xml.replace("\n", "\r\n")).encode(),
    "as ASCII": lambda xml: xml.encode("ascii", "xmlcharrefreplace"),
    "with named entities": lambda xml: re.sub("±|&#x0*[bB]1;", "&plusmn;", xml).encode(),
    "tables alone": lambda xml: "\n".join(
        re.findall(r"<table-wrap[ >].*?</table-wrap>", xml, re.DOTALL)
    ).encode(),
    "indented": lambda xml: re.sub("(<(?:tr|td|th)[ >])", "\n    \\1", xml).encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("paper", [AGRONOMY[0], AGRONOMY[-1], TRIALS[3]])
def test_the_xml_saved_another_way_gives_the_same_tables(source, tables, paper, way):
    assert read_tables(SAVED[way](source(paper)), "paper.nxml") == tables(paper)


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
def test_another_encoding_is_refused_with_the_cause(source, encoding):
    content = as_page(source(AGRONOMY[2])).encode(encoding, "xmlcharrefreplace")

    with pytest.raises(PaperError, match="not UTF-8 text"):
        read_tables(content, "paper.html")


def test_the_page_a_browser_saves_gives_the_same_tables(source, tables, open_page):  # noqa: F811
    def with_one_note(grids):
        return [replace(grid, footnotes=(" ".join(grid.footnotes),)) for grid in grids]

    page = open_page("about:blank")
    for paper in AGRONOMY + TRIALS:
        page.set_content(as_page(source(paper)))

        saved = read_tables(page.content().encode(), "paper.html")

        assert with_one_note(saved) == with_one_note(tables(paper)), paper


def test_the_printed_paper_has_its_numbers_under_the_same_names(source, tables, open_page):  # noqa: F811
    """The papers with expected rows. benchmarks/tables_from_pdf.py counts the misses in all."""
    page = open_page("about:blank")
    for (paper, (label, _)), look in zip(
        YIELDS.items(), ["journal", "ruled", "journal"], strict=True
    ):
        original = tables(f"agronomy/{paper}")
        content = printed(page, as_page(source(f"agronomy/{paper}"), LOOKS[look]))

        found = read_tables(content, "paper.pdf")

        assert [squeezed(g.caption) for g in found] == [squeezed(g.caption) for g in original]
        assert all(grid.doubts[0] == GUESSED for grid in found)
        assert placed_numbers(labelled(found, label)) == placed_numbers(labelled(original, label))


def test_a_publishers_pdf_gives_headers_signs_and_marks(shared):
    path = shared / "data/papers/deception/s41599-023-02295-5.pdf"

    found = read_tables(path.read_bytes(), path.name)

    assert [grid.label for grid in found] == [f"Table {n}" for n in range(1, 7)]
    grid = labelled(found, "Table 5")
    assert grid.cells[-1][:3] == ("Verified purchase", "−0.084**", "0.038")
    assert parse(grid.cells[-1][1]).value == -0.084
    assert [grid.header_path(n)[0] for n in (1, 2, 8)] == ["Model 1", "Model 1", "Model 4"]
