"""Published papers, as their publishers and parsers saved them."""

import csv
import re
from collections import Counter
from functools import cache

import pytest

from tests.papers.reading.samples import body, document, problem

OTT, LI_2013, LI_2014 = "deception/1107.4557v1", "deception/D13-1199", "deception/P14-1147"
ZHANG, DOAN, WAN = "deception/s41599-023-02295-5", "stress/publichealth-2017-2-e35", "stress/6772"
AGARWAL, GUNTUKU = "stress/agarwal-2023-jama-netw-open", "stress/guntuku-2019-bmj-open"

TITLES = {
    OTT: "Finding Deceptive Opinion Spam by Any Stretch of the Imagination",
    LI_2013: "Identifying Manipulated Offerings on Review Portals",
    LI_2014: "Towards a General Rule for Identifying Deceptive Opinion Spam",
    ZHANG: "What makes deceptive online reviews? A linguistic analysis perspective",
    DOAN: "How Do You #relax When You’re #stressed? "
    "A Content Analysis and Infodemiology Study of Stress-Related Tweets",
    WAN: "User Stress Detection Using Social Media Text: A Novel Machine Learning Approach",
    AGARWAL: "Investigating Social Media to Evaluate Emergency Medicine Physicians’ "
    "Emotional Well-being During COVID-19",
    GUNTUKU: "Studying expressions of loneliness in individuals using twitter: "
    "an observational study",
}


@cache
def read(path):
    return document(path.read_bytes(), path.name)


@pytest.fixture
def paper(shared, name):
    return read(shared / f"data/papers/{name}.pdf")


def headings(paper):
    return [part for section in paper.sections for part in section.heading.split(" / ")]


@pytest.mark.parametrize(
    ("name", "year", "doi", "authors"),
    [
        (OTT, 2011, "", 0),  # its byline has only spaces between the names
        (LI_2013, 2013, "", 3),
        (LI_2014, 2014, "", 4),
        (ZHANG, 2023, "10.1057/s41599-023-02295-5", 6),
        (DOAN, 2017, "10.2196/publichealth.5939", 5),
        (WAN, 2024, "10.15837/ijccc.2024.5.6772", 2),
        (AGARWAL, 2023, "10.1001/jamanetworkopen.2023.12708", 5),
        (GUNTUKU, 2019, "10.1136/bmjopen-2019-030355", 9),
    ],
)
def test_a_pdf_gives_its_own_details(paper, name, year, doi, authors):
    assert (paper.title, paper.year, paper.doi) == (TITLES[name], year, doi)
    assert len(paper.authors) == authors
    assert 100 < len(paper.abstract.split()) < 450


@pytest.mark.parametrize(
    ("name", "count", "one", "margin", "reference"),
    [
        (OTT, 14, "3 Dataset Construction and Human Performance", "arXiv:", "C. Akkaya"),
        (LI_2013, 14, "5.1 Graph Construction", "Proceedings of the 2013", "David Blei"),
        (LI_2014, 17, "3.2 Employee set, by domain experts", "Baltimore", "Douglas Biber"),
        (ZHANG, 13, "Hypothesis development", "SCIENCES COMMUNICATIONS", "Allard T"),
        (DOAN, 31, "Machine Learning Algorithms", "not for citation", "Hammen C"),
        (WAN, 18, "3.4 Transfer Learning", "doi.org/10.15837", "Antoni, M. H."),
        (AGARWAL, 15, "Study Design and Setting", "Downloaded from", "Alexander GC"),
        (GUNTUKU, 14, "Limitations and ethics", "BMJ Open 2019", "Hyland P"),
    ],
)
def test_a_pdf_has_its_headings_and_no_margins_or_references(paper, count, one, margin, reference):
    assert len(headings(paper)) == count
    assert one in headings(paper)
    assert margin not in body(paper)
    assert reference not in body(paper)


@pytest.mark.parametrize("name", TITLES)
def test_no_ligature_or_split_word_is_left(paper):
    text = f"{paper.abstract} {body(paper)}"

    assert re.findall("[\ufb00-\ufb06\ufffe\xad\x02]", text) == []
    assert re.findall(r"[a-z]-\s+(?!and |or )\w+", text) == []
    assert "wellbeing" not in text


@pytest.mark.parametrize(
    ("name", "found", "confirmed"),
    # The S2ORC form of the last has its page footers in the body.
    [(LI_2014, 0.99, 0.86), (WAN, 0.99, 0.86), (DOAN, 0.94, 0.80)],
)
def test_a_pdf_has_the_words_of_its_s2orc_form(shared, paper, name, found, confirmed):
    other = read(shared / f"data/papers/{name.replace('/', '/s2orc/')}.json")
    ours, theirs = (Counter(re.findall("[a-z]+", body(one).lower())) for one in (paper, other))

    assert (ours & theirs).total() / theirs.total() >= found
    assert (ours & theirs).total() / ours.total() >= confirmed


def test_a_failed_parse_is_reported_as_empty(shared):
    path = shared / "data/papers/deception/s2orc/Deceptiondetection.json"

    assert "empty" in problem(path.read_bytes(), path.name)


def test_jats_articles_agree_with_their_index(shared):
    folder = shared / "data/meta/papers/agronomy"
    with (folder / "index.csv").open(encoding="utf-8") as file:
        expected = {(row["doi"], row["title"]) for row in csv.DictReader(file)}

    papers = [read(path) for path in folder.glob("*.xml")]

    assert {(paper.doi, paper.title) for paper in papers} == expected
    assert all(paper.authors and paper.year and paper.abstract for paper in papers)
    assert all("Introduction" in paper.sections[0].heading for paper in papers)


def test_jats_fragments_give_their_abstract_and_results(shared):
    papers = [read(path) for path in (shared / "data/meta/papers/rct").glob("*.xml")]

    assert [headings(paper)[0] for paper in papers] == ["Results"] * 5
    assert all(paper.abstract and not paper.title and not paper.doi for paper in papers)
