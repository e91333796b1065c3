import random

import pytest

from hypoweb.papers.reading import limits
from tests.papers.reading.samples import PROSE, pdf, problem, read, zipped
from tests.papers.reading.test_markup import ARTICLE, PAGE
from tests.papers.reading.test_pdf import TEXT, TITLE
from tests.papers.reading.test_reference_lists import RIS
from tests.papers.reading.test_text import MARKDOWN, PLAIN


def test_each_member_of_an_archive_is_read_or_named_and_clutter_is_ignored():
    clutter = ["papers/", "__MACOSX/papers/._a.pdf", "papers/.DS_Store", "Thumbs.db", "~$b.docx"]
    files = {"papers/A.PDF": pdf(TITLE + TEXT), "b.docx": zipped({"word.xml": "<w/>"})}
    files |= {"more.zip": zipped({"c.txt": PROSE, "d.txt": ""})} | dict.fromkeys(clutter, "")

    found = read(zipped(files), "all.zip")

    assert [(item.name, item.document is not None) for item in found] == [
        ("all.zip/papers/A.PDF", True),
        ("all.zip/b.docx", False),
        ("all.zip/more.zip/c.txt", True),
        ("all.zip/more.zip/d.txt", False),
    ]
    assert found[0].content == files["papers/A.PDF"]


@pytest.mark.parametrize(("offset", "cause"), [(8, "encrypted"), (16, "damaged")])
def test_one_bad_member_does_not_stop_the_rest(offset, cause):
    content = bytearray(zipped({"a.txt": PROSE, "b.txt": PROSE}))
    content[content.index(b"PK\x01\x02") + offset] ^= 1  # its flags, or its checksum

    first, second = read(bytes(content), "all.zip")

    assert cause in first.problem
    assert second.document


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.pdf", "empty"),
        (b" \n", "a.txt", "empty"),
        (zipped({".DS_Store": "x"}), "a.zip", "empty"),
        (zipped({"a.txt": PROSE})[:-30], "a.zip", "damaged"),
        (b"words", "a.doc", ".doc files cannot be read"),
        ("Title\ncafé".encode("cp1252"), "a.txt", "Line 2 is not UTF-8"),
        ("TY  - JOUR".encode("utf-16-le"), "a.ris", "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, name, cause):
    assert cause in problem(content, name)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_BYTES", 1_000, "larger than the limit"),
        ("MAX_TEXT_BYTES", 1_000, "larger than the limit"),
        ("MAX_UNPACKED_BYTES", 1_000, "unpacks to more than the limit"),
        ("MAX_MEMBERS", 1, "more than the limit of 1 files"),
        ("MAX_NESTING", 1, "nested deeper than the limit"),
    ],
)
def test_limits_hold_inside_nested_archives(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)

    assert cause in problem(zipped({"inner.zip": zipped({"a.txt": PROSE * 100})}), "outer.zip")


SAMPLES = {
    "a.pdf": pdf(TITLE + TEXT, TEXT, Title="Paid Reviews"),
    "a.zip": zipped({"a.txt": PLAIN, "b.ris": RIS}),
    "a.xml": ARTICLE.encode(),
    "a.html": PAGE.encode(),
    "a.txt": PLAIN.encode(),
    "a.md": MARKDOWN.encode(),
    "a.ris": RIS.encode(),
    "a.bib": rb'@string{s="A"} @book{k, title=s # {\emph{B} $\frac12$}, author={M\"{u}, C and D}}',
    "a.json": b'{"title": "A", "authors": [{"last": "B"}], "body_text": [{"text": "C"}]}',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_always_gives_a_paper_or_a_problem(name):
    rng = random.Random(0)
    for _ in range(150):
        content = bytearray(SAMPLES[name])
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content))
            content[at : at + rng.choice([1, 1, 8])] = bytes([rng.choice(SAMPLES[name])])

        found = read(bytes(content), name)

        assert found
        assert all((item.document is None) == bool(item.problem) for item in found)
