import json

import pytest

from hypoweb.tabular import KeysLookLikeClasses, TableError, read_table

RECORDS = [{"text": " Cold\r\nroom ", "label": 1}, {"text": "Fine\u2028stay", "label": 0.0}]
LINES = "\n\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)


def read(document, name="reviews.json", **options):
    text = document if isinstance(document, str) else json.dumps(document, indent=1)
    return read_table(text.encode(), name, **options)


@pytest.mark.parametrize("name", ["reviews.json", "reviews.JSONL", "reviews.txt"])
@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        LINES,
        [RECORDS[0], {"Label": 0, "TEXT": "Fine\u2028stay"}],
        {"data": RECORDS},
        {"a": RECORDS[0], "b": RECORDS[1]},
        {"text": ["Cold\nroom", "Fine\u2028stay"], "label": [1, 0]},
        {"text": {"7": "Cold\nroom", "3": "Fine\u2028stay"}, "label": {"3": 0, "7": 1}},
    ],
)
def test_every_shape_gives_the_same_table(document, name):
    table = read(document, name)

    assert table.columns == ("text", "label")
    assert table.rows == (("Cold\nroom", "1"), ("Fine\u2028stay", "0"))
    assert not table.keys_may_be_classes


def test_rows_are_numbered_by_line_or_by_position():
    assert read(LINES).row_numbers == (1, 3)
    assert read(RECORDS).row_numbers == (1, 2)


def test_values_become_text_that_a_database_can_store():
    table = read('[{"a": true, "b": null, "c": NaN, "d": 0.5, "e": "x\\u0000\\ud83d", "f": [1]}]')

    assert table.rows == (("true", "", "", "0.5", "x\ufffd", "[1]"),)


def test_keys_beside_wrapped_records_are_noted():
    table = read({"version": 2, "data": RECORDS})

    assert table.notes == ('Read the values under "data", and skipped "version".',)


def test_lists_of_free_texts_are_columns_that_may_be_classes():
    table = read({"human": ["It was late", "We left"], "ai": ["Once upon", "In a world"]})

    assert table.columns == ("human", "ai")
    assert table.keys_may_be_classes


def test_unequal_lists_of_texts_read_only_as_classes():
    stories = {"human": ["It was late", "We left"], "ai": ["Once upon"]}

    with pytest.raises(KeysLookLikeClasses, match='"human" has 2 items but "ai" has 1'):
        read(stories)
    table = read(stories, keys_are_classes=True)

    assert table.columns == ("text", "label", "position")
    assert table.rows == (
        ("It was late", "human", "1"),
        ("We left", "human", "2"),
        ("Once upon", "ai", "1"),
    )


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"text": ["a b", "c d"], "label": ["x"]}, "one item for each row"),
        ({"train": RECORDS, "test": RECORDS}, 'several tables, under "train", "test"'),
        ([RECORDS[0], 3], "item 2: this is not a record"),
        ('{"text": "a"}\n{"text": "b\n{"text": "c"}', "line 2, .* not valid JSON"),
        ('[\n{"text": "a"},\n]', "line [23], .* not valid JSON"),
        ('[{"text": "a", "text": "b"}]', 'the key "text" twice'),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("[]", "no rows"),
        ("3", "not a table"),
    ],
)
def test_json_that_is_no_table_is_refused_with_the_cause(document, message):
    with pytest.raises(TableError, match=message) as refusal:
        read(document)

    assert refusal.type is TableError


def test_records_cannot_be_read_as_classes():
    with pytest.raises(TableError, match="a list of texts under each key"):
        read(RECORDS, keys_are_classes=True)
