from concurrent.futures import ThreadPoolExecutor

import pytest

from hypoweb.papers.reading import limits
from tests.papers.reading.samples import (
    PICTURE,
    PROSE,
    body,
    column,
    document,
    line,
    pdf,
    problem,
    sections,
)

NAME = "Paid Reviews Use More Verbs"
TITLE = line(NAME, 690, size=18)
TEXT = column("#1 Introduction", PROSE, PROSE)


def paper(*pages, **metadata):
    return document(pdf(*pages, **metadata), "paper.pdf")


def test_sections_are_kept_without_running_heads_page_numbers_or_references():
    pages = [
        TITLE + column("#Abstract", PROSE, "#1 Introduction", PROSE, "We look for signs of de-"),
        column("ception in what they wrote.", "#2 Method", "#2.1 Sample", PROSE),
        column("#References", "Ott, M. (2011). Finding deceptive spam.", "#Appendix A", PROSE),
    ]
    margins = [line("Review Studies 12, 2019", 760) + line(str(n), 40) for n in (7, 8, 9)]

    found = paper(*(margin + page for margin, page in zip(margins, pages, strict=True)))

    assert (found.title, found.year, found.abstract) == (NAME, 2019, PROSE)
    assert sections(found) == [
        ("1 Introduction", f"{PROSE} We look for signs of deception in what they wrote."),
        ("2 Method / 2.1 Sample", PROSE),
        ("Appendix A", PROSE),
    ]


def test_a_sentence_goes_on_past_a_footnote():
    first = TITLE + column(PROSE, "They also tend to be much short-")
    footnote = line("1 The data are available from the site.", 90, size=8)

    found = paper(first + footnote, column("er than the ones written by guests."))

    assert "much shorter than the ones written by guests.\n\n1 The data" in body(found)


def test_a_manuscript_loses_its_line_numbers():
    lines = [f"{n} and then the guests wrote a little more" for n in range(1, 15)]

    found = paper(column(*lines, step=24))

    assert body(found) == " ".join(["and then the guests wrote a little more"] * 14)


@pytest.mark.parametrize("stated", ["Untitled", "Microsoft Word - draft3.docx", "Another Paper"])
def test_a_title_in_the_metadata_that_the_page_does_not_show_is_ignored(stated):
    assert paper(TITLE + TEXT, Title=stated).title == NAME


def test_the_journal_in_larger_type_is_not_the_title():
    assert paper(line("Journal of Review Studies", 740, size=24) + TITLE + TEXT).title == NAME


def test_with_nothing_set_apart_there_is_no_title_and_no_text_is_lost():
    found = paper(column(PROSE, PROSE))

    assert (found.title, body(found)) == ("", f"{PROSE} {PROSE}")


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Myle Ott1, Yejin Choi2 and Claire Cardie1", ("Myle Ott", "Yejin Choi", "Claire Cardie")),
        ("Some Evidence and New Directions", ()),
        ("Myle Ott, Cornell University", ()),
    ],
)
def test_authors_are_given_only_when_the_byline_is_all_names(byline, authors):
    assert paper(TITLE + line(byline, 660, size=11) + TEXT, Author="admin").authors == authors


@pytest.mark.parametrize(
    ("extra", "metadata"),
    [
        (line("https://doi.org/10.1234/OWN.1", 740), {}),
        (column("doi:10.1234/own.1", "© 2019 The authors", top=120), {}),
        (column(f"Cite this article as: {NAME}.", "doi:10.1234/own.1", top=120), {}),
        ("", {"Subject": "Review Studies, doi:10.1234/own.1"}),
    ],
)
def test_a_papers_own_doi_is_found(extra, metadata):
    cited = column("as others found (doi:10.1234/cited.2) in their work.", top=500)

    assert paper(TITLE + TEXT + cited + extra, **metadata).doi == "10.1234/own.1"


@pytest.mark.parametrize(
    "extra",
    [
        column("as others found (doi:10.1234/cited.2) in their work.", top=500),
        column("1 Ott (2011), Finding spam.", "https://doi.org/10.1234/cited.2", top=50),
        column("#References", "Ott (2011), Finding spam.", "doi:10.1234/cited.2", top=500),
        line("Comment on https://doi.org/10.1234/cited.2", 740),
        column("Citation: Ott (2011), Finding spam.", "doi:10.1234/cited.2", top=120),
        column("Citation:", f"{NAME}. doi:10.1371/journal.", "pone.0000001", top=120),
    ],
)
def test_a_cited_or_partial_doi_is_never_the_papers_own(extra):
    assert paper(TITLE + TEXT + extra).doi == ""


def test_a_page_that_is_a_picture_is_noted():
    [note] = paper(TITLE + TEXT, PICTURE).notes

    assert note == "Not read, being pictures with little or no text: page 2."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(PICTURE, PICTURE), "scanned"),
        (pdf(PICTURE + line("Downloaded from the library", 20)), "scanned"),
        (pdf(TITLE + TEXT, *[PICTURE] * 5), "scanned"),
        (pdf(column(*["!#$%&*+ /:;<=>?@ !#$%&*+"] * 9)), "fonts"),
        (pdf(""), "empty"),
        (pdf(TITLE + TEXT, locked=True), "encrypted"),
        (pdf(TITLE + TEXT)[:200], "damaged"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_pdf_without_readable_text_is_named_for_what_it_is(content, cause):
    assert cause in problem(content, "paper.pdf")


def test_too_many_pages_are_refused():
    assert "2,000 pages" in problem(pdf(*[""] * (limits.MAX_PAGES + 1)), "book.pdf")


def test_a_pdf_is_known_by_its_content():
    assert document(pdf(TITLE + TEXT), "1107.4557v1").title == NAME


def test_threads_reading_at_once_each_get_their_own_paper():
    titles = [f"Paid Reviews in Study {n}" for n in range(40)]

    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda title: paper(line(title, 690, size=18) + TEXT).title, titles)

    assert list(found) == titles


def test_a_heading_right_over_another_in_the_same_type_is_kept():
    found = paper(TITLE + column("#Results", "#Word counts", PROSE, "#Discussion", PROSE))

    assert sections(found) == [("Results / Word counts", PROSE), ("Discussion", PROSE)]


def test_a_narrow_column_drawn_letter_by_letter_keeps_its_words():
    # Browsers print so. Each of these letters is 5.56 points wide.
    letters = [(letter, 72 + 5.56 * n) for n, letter in enumerate("hand ago") if letter != " "]
    page = "".join(line(letter, y, x=x) for y in range(700, 100, -6) for letter, x in letters)

    assert set(body(paper(page)).split()) == {"hand", "ago"}
