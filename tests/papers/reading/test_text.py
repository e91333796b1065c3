import json

import pytest

from tests.papers.reading.samples import PROSE, body, document, problem, sections

PLAIN = """Paid reviews
DOI: 10.1234/own

Abstract
They differ.

1 Introduction
We study de-
ception and well-
being.

2 Two tasks
1. Read the review
2. Judge it

References
1. Ott M. Finding spam
doi:10.1234/cited
"""

MARKDOWN = """# Paid reviews

## Abstract
They differ.

## Results
More **verbs** when a<b, and less de-
ception ([data](https://example.org)).

**References**

- Ott, doi:10.1234/cited
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n"])
def test_plain_text_is_divided_at_its_headings(ending):
    paper = document("\ufeff" + PLAIN.replace("\n", ending), "a.txt")

    assert (paper.title, paper.doi, paper.abstract) == (
        "Paid reviews",
        "10.1234/own",
        "They differ.",
    )
    assert sections(paper)[-2:] == [
        ("1 Introduction", "We study deception and well-being."),
        ("2 Two tasks", "1. Read the review 2. Judge it"),
    ]


def test_a_doi_in_the_reference_list_is_not_the_papers():
    assert document(PLAIN.replace("DOI: 10.1234/own", ""), "a.txt").doi == ""


def test_bare_prose_has_no_title_and_loses_nothing():
    paper = document(f"{PROSE}\n\n{PROSE}", "notes.txt")

    assert (paper.title, sections(paper)) == ("", [("", f"{PROSE}\n\n{PROSE}")])


def test_text_saved_from_a_pdf_loses_its_running_heads():
    pages = [
        "Title\n\nIt began with de-\n1",
        "Review Studies\nception and\n2",
        "Review Studies\nended.\n3",
    ]

    assert body(document("\f".join(pages), "a.txt")) == "It began with deception and ended."


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_markdown_loses_its_marks_and_references(name):
    paper = document(MARKDOWN, name)

    assert (paper.title, paper.abstract, paper.doi) == ("Paid reviews", "They differ.", "")
    assert sections(paper) == [("Results", "More verbs when a<b, and less deception (data).")]


def test_markdown_front_matter_names_the_paper():
    paper = document('---\ntitle: "Paid: a study"\nyear: 2011\n---\n# Aims\nVerbs.', "a.md")

    assert (paper.title, paper.year, sections(paper)) == (
        "Paid: a study",
        2011,
        [("Aims", "Verbs.")],
    )


PARAGRAPHS = [
    {"section": "Results", "text": "More \ufb01ller."},
    {"section": None, "text": "Fewer nouns."},
]
DETAILS = {"title": "Paid reviews", "authors": [{"first": "Myle", "middle": [], "last": "Ott"}]}


@pytest.mark.parametrize(
    "shape",
    [
        DETAILS | {"abstract": "They differ.", "pdf_parse": {"body_text": PARAGRAPHS}},
        {"metadata": DETAILS, "abstract": [{"text": "They differ."}], "body_text": PARAGRAPHS},
    ],
)
def test_both_shapes_of_s2orc_give_the_same_paper(shape):
    paper = document(json.dumps(shape), "a.json")

    assert (paper.title, paper.authors, paper.abstract) == (
        "Paid reviews",
        ("Myle Ott",),
        "They differ.",
    )
    assert sections(paper) == [("Results", "More filler.\n\nFewer nouns.")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"title": "A",\n"body_text": [', "Line 2"),
        ('{"label": ["a"]}', "not one paper in S2ORC form"),
        ('{"body_text": [{"text": "A."}, {"txt": "B."}]}', "Paragraph 2"),
    ],
)
def test_other_json_is_refused_with_the_cause(text, cause):
    assert cause in problem(text, "a.json")
