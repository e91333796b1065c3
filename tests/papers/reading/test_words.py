import pytest

from hypoweb.papers.reading import normal_doi
from hypoweb.papers.reading.words import Spelling, clean


@pytest.mark.parametrize(
    ("first", "second", "elsewhere", "whole"),
    [
        ("de-", "ception", "", "deception"),
        ("well-", "being", "", "well-being"),
        ("will-", "ing", "we will", "willing"),
        ("high-", "lighted", "we highlight", "highlighted"),
        ("evidence-", "based", "", "evidence-based"),
        ("decision-", "making", "a decision about making it", "decision-making"),
        ("co-", "operate", "they co-operate", "co-operate"),
        ("co-", "operate", "they cooperate", "cooperate"),
        ("state-of-the-", "art", "", "state-of-the-art"),
        ("non-", "English", "", "non-English"),
        ("COVID-", "19", "", "COVID-19"),
        ("pre-", "and post-test", "", "pre- and post-test"),
        ("a dash -", "then", "", "a dash - then"),
    ],
)
def test_a_break_at_a_line_end_is_mended_and_a_compound_kept(first, second, elsewhere, whole):
    assert Spelling([elsewhere, first, second]).join([first, second]) == whole


def test_ligatures_are_spelled_out_but_powers_stay():
    assert clean("e\ufb03cient \ufb01eld\u00adwork on 10² m") == "efficient fieldwork on 10² m"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        (" 10.1234/AbC ", "10.1234/abc"),
        ("https://doi.org/10.1234/abc", "10.1234/abc"),
        ("http://dx.doi.org/10.1234%2Fabc", "10.1234/abc"),
        ("DOI: 10.1234/abc.", "10.1234/abc"),
        ("10.1016/S0140-6736(20)30183-5", "10.1016/s0140-6736(20)30183-5"),
        ("10.1145/nnnnnnn.nnnnnnn", ""),
        ("see 10.1234/abc", ""),
        ("n/a", ""),
        ("", ""),
    ],
)
def test_a_doi_has_one_spelling(text, doi):
    assert normal_doi(text) == doi
