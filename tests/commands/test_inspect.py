import json

import pytest

CLEAN = 'text,label\n"Fine, thanks",good\nCafé was cold,bad\nLovely,good\n'
EXPECTED = {
    "rows": 3,
    "columns": ["text", "label"],
    "labels": {"bad": 1, "good": 2},
    "unlabelled": 0,
}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Guest survey\n\ntext;label\nFine, thanks;good\n;\nCafé was cold; bad \nLovely;Good\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(hypoweb, content):
    (hypoweb.folder / "data.csv").write_bytes(content.encode())

    assert hypoweb.json("inspect", "data.csv", "--label", " LABEL") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "flags", "cause"),
    [
        ("a.csv", CLEAN.encode("cp1252"), ["--label", "label"], "line 3"),
        ("a.csv", CLEAN.encode(), ["--label", "rating"], "no column"),
        ("a.csv", CLEAN.encode(), [], "--label"),
        ("a.csv", None, ["--label", "label"], "cannot be opened"),
        (
            "a.json",
            json.dumps(
                {k: [f"{k} wrote a story of several words, {n}" for n in range(9)] for k in "ab"}
            ).encode(),
            ["--label", "label"],
            "--keys-are-classes",
        ),
    ],
)
def test_bad_input_exits_2_with_one_line(hypoweb, name, content, flags, cause):
    if content:
        (hypoweb.folder / name).write_bytes(content)

    result = hypoweb.run("inspect", name, *flags)

    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_a_files_escape_codes_do_not_reach_the_terminal(hypoweb):
    (hypoweb.folder / "data.csv").write_text(CLEAN.replace("bad", "b\x1b[2Jad"), encoding="utf-8")

    output = hypoweb.run("inspect", "data.csv", "--label", "label").stdout

    assert "3 rows" in output and "\x1b" not in output
