"""Public datasets, as their authors saved them."""

import pytest

from hypoweb.tabular import TableError, read_table


def read(path, **options):
    return read_table(path.read_bytes(), path.name, **options)


@pytest.mark.parametrize(
    ("path", "rows", "columns"),
    [
        ("tasks/dreaddit/dreaddit-test.csv", 715, 116),
        ("tasks/hotel_reviews/hotel_reviews_train.json", 800, 2),
        ("tasks/headline_binary/headline_binary_test.json", 465, 3),
        ("tasks/shoe/shoe_train.json", 900, 3),
        ("meta/classic/bangertdrowns2004.csv", 48, 16),
        ("meta/notill/su2021_paired_yields.csv", 4403, 21),
    ],
)
def test_a_dataset_reads_whole_with_nothing_to_remark(shared, path, rows, columns):
    table = read(shared / "data" / path)

    assert (len(table.rows), len(table.columns)) == (rows, columns)
    assert not table.notes
    assert not table.keys_may_be_classes


def test_stray_bytes_deep_in_a_file_are_reported_by_line(shared):
    with pytest.raises(TableError, match=r"line 203: .*CSV UTF-8"):
        read(shared / "data/tasks/dreaddit/damaged_encoding/dreaddit-test.csv")


def test_unquoted_arguments_are_kept_as_written(shared):
    total = 0
    for path in (shared / "data/tasks/convincing_arguments").glob("*.csv"):
        lines = path.read_text(encoding="utf-8").strip().split("\n")[1:]
        written = tuple(tuple(cell.strip() for cell in line.split("\t")) for line in lines)
        assert read(path).rows == written
        total += len(written)

    assert total == 2881


def test_stories_listed_by_class_can_be_read_as_classes(shared):
    path = shared / "data/tasks/ai_stories/writing_gpt-4.raw_data.json"

    assert read(path).keys_may_be_classes
    labels = read(path, keys_are_classes=True).column("label")
    assert labels == ["original"] * 150 + ["sampled"] * 150
