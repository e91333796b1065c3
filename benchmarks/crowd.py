"""What the two benchmarks of studies share: the study, and a crowd that takes it."""

import os
import random
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from hypoweb.documents import write_yaml
from tests.studies.designs import utility

ITEM_PAGES = 16  # 14 items and 2 attention checks
WORDS = "the room was clean but our view of city stay staff desk night bed very and we hotel"


def study_for(people):
    """The paper's utility study, with made-up texts about as long as its hotel reviews."""
    rng, labels = random.Random(0), ["truthful", "deceptive"]

    def text(words):
        return " ".join(rng.choices(WORDS.split(), k=words))

    return utility(
        participants=people,
        instructions=text(120),
        items=[{"texts": [text(160)], "label": labels[n % 2]} for n in range(200)],
        items_each=14,
        arms=[{"name": "control"}, {"name": "aided", "hypotheses": [text(60) for _ in range(3)]}],
    )


def launch(hypoweb, design):
    """Returns the path of the study's link."""
    (hypoweb.folder / "study.yaml").write_bytes(write_yaml(design))
    return urlsplit(hypoweb.json("study", "create", "study.yaml", "--launch")["link"]).path


def everyone(bots, act, *, at_once):
    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(act, bots))


def cpu_seconds(process):
    """User and system time of all its threads. Linux only."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def in_milliseconds(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    figures = {"p50": cuts[49], "p95": cuts[94], "p99": cuts[98], "longest": max(seconds)}
    return {f"{name}_ms": round(1000 * value, 1) for name, value in figures.items()}


def use_the_embedded_defaults():
    ours = ("OPENAI_BASE_URL", "OPENAI_API_KEY", "HYPOWEB_MODEL", "HYPOWEB_PRESET")
    for name in (*ours, "DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
