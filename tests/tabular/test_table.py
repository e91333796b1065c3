import subprocess
import sys
from pathlib import Path

import pytest

from hypoweb.tabular import MAX_COLUMNS, TableError, limits, read_table


def wide(columns):
    return (",".join(f"c{n}" for n in range(columns)) + "\n" + "1," * columns).encode()


def test_a_column_is_found_whatever_its_case_or_spacing():
    table = read_table(b"Review Text ,label\nFine,a\n", "a.csv")

    assert table.find(" review text") == "Review Text"
    assert table.column("LABEL") == ["a"]


def test_a_missing_column_is_reported_with_some_of_those_there_are():
    with pytest.raises(TableError, match=r'no column "text".*"c0", .*"c19" and 96 more'):
        read_table(wide(116), "a.csv").find("text")


def test_names_that_differ_only_in_case_must_be_spelled_exactly():
    table = read_table(b"Text,text\na,b\n", "a.csv")

    assert table.column("text") == ["b"]
    with pytest.raises(TableError, match='columns "Text", "text"'):
        table.find("TEXT")


@pytest.mark.parametrize("name", ["a.xls", "a.ODS", "a.sav"])
def test_another_format_is_refused_with_how_to_save_it(name):
    with pytest.raises(TableError, match="CSV UTF-8"):
        read_table(b"anything", name)


@pytest.mark.parametrize(
    ("name", "head", "row"), [("a.csv", b"text\n", b"a\n"), ("a.jsonl", b"", b'{"text": "a"}\n')]
)
def test_a_file_may_reach_the_row_limit_but_not_pass_it(monkeypatch, name, head, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)

    assert len(read_table(head + row * 5, name).rows) == 5
    with pytest.raises(TableError, match="limit of 5 rows"):
        read_table(head + row * 6, name)


def test_a_file_too_wide_or_too_large_is_refused(monkeypatch):
    with pytest.raises(TableError, match="limit of 2,000 columns"):
        read_table(wide(MAX_COLUMNS + 1), "a.csv")
    monkeypatch.setattr(limits, "MAX_BYTES", 5)
    with pytest.raises(TableError, match="larger than the limit"):
        read_table(b"text\nFine\n", "a.csv")


def test_reading_csv_imports_nothing_slow():
    script = (
        "import sys; from hypoweb.tabular import read_table; read_table(b'text\\na', 'a.csv');"
        "assert not {'django', 'openpyxl', 'pandas'} & set(sys.modules)"
    )

    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
