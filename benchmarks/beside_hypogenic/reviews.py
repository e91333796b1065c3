"""The rows that both programs get."""

import json
import random
from itertools import cycle, islice

from generation.method.task import stratified_order

TEXT, LABEL = "review_sentence", "label"


def write_rows(data, folder, sizes, seed):
    """Write the splits into the folder, and return every row's label by its number.

    A review ends in its number, by which the mock knows it in any prompt. That also makes a row
    new when a file is too short and is gone through again.
    """
    labels, splits = [], {}
    for split, size in sizes.items():
        table = json.loads((data / f"hotel_reviews_{split}.json").read_text(encoding="utf-8"))
        rows = list(zip(table[TEXT], table[LABEL], strict=True))
        random.Random(seed).shuffle(rows)
        splits[split] = []
        for text, label in islice(cycle(rows), size):
            splits[split].append({TEXT: f"{text.strip()} [#{len(labels)}]", LABEL: label})
            labels.append(label)
    # hypogenic visits rows as they come, so it is handed them in the order that Hypoweb draws.
    order = stratified_order(labels[: sizes["train"]], random.Random(f"{seed} train"), cover=True)
    splits["visited"] = [splits["train"][position] for position in order]
    for name, rows in splits.items():
        (folder / f"{name}.json").write_text(json.dumps(rows))
    return labels
