"""Hypotheses as other tools write them."""

import json
import re
from pathlib import PurePath
from typing import Any

from hypoweb.errors import InputError
from hypoweb.llm.reading import storable
from hypoweb.tabular import read_table

MAX_BYTES = 2_000_000
MAX_HYPOTHESES = 100
MAX_CHARACTERS = 3000
MARKER = re.compile(r"(?:[-*•]|(?:hypothesis\s*|h)?\(?\d{1,3}[.):])\s+", re.IGNORECASE)
COLUMNS = ("hypothesis", "hypotheses", "text")


def from_text(text: str) -> tuple[list[str], list[str]]:
    """The hypotheses, and the lines that were taken for chatter around a list."""
    lines = [line.replace("**", "").rstrip() for line in text.splitlines()]
    indents = [len(line) - len(line.lstrip()) for line in lines if MARKER.match(line.lstrip())]
    if not indents:
        return [" ".join(line.split()) for line in lines if line.strip()], []
    items: list[str] = []
    skipped, continuing = [], False
    for line in lines:
        words, indent = " ".join(line.split()), len(line) - len(line.lstrip())
        marker = MARKER.match(words)
        if marker and indent <= min(indents):
            items.append(words[marker.end() :])
            continuing = True
        elif words and items and (continuing or indent > min(indents)):
            items[-1] += " " + words[marker.end() if marker else 0 :]
        elif words:
            skipped.append(words)
        else:
            continuing = False
    return items, skipped


def from_file(content: bytes, name: str) -> tuple[list[str], list[str]]:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over {MAX_BYTES // 10**6} MB. Paste just the hypotheses.")
    suffix = PurePath(name).suffix.lower()
    if suffix in (".txt", ".md", ".json"):
        try:
            text = storable(content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError(
                f"{name} is not UTF-8. Save it as UTF-8, or paste its text."
            ) from error
        if suffix != ".json":
            return from_text(text)
        texts = _from_json(text, name)
    else:
        table = read_table(content, name)
        named = [column for column in table.columns if column.casefold() in COLUMNS]
        if len(named) != 1:
            raise InputError(f"{name} needs exactly one column headed “hypothesis” or “text”.")
        texts = table.column(named[0])
    return [" ".join(storable(text).split()) for text in texts if text.strip()], []


def check_limits(texts: list[str]) -> None:
    if not 0 < len(texts) <= MAX_HYPOTHESES or max(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"A bank has 1 to {MAX_HYPOTHESES} hypotheses of up to {MAX_CHARACTERS:,} characters."
        )


def _from_json(text: str, name: str) -> list[str]:
    """A list, Hypoweb's result.json, or the hypogenic package's object keyed by hypothesis."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON. Paste its hypotheses instead.") from error
    if isinstance(found, dict):
        keyed = all(isinstance(record, dict) for record in found.values())
        found = list(found) if keyed else found.get("hypotheses")
    texts: list[Any] = [
        item.get("text", item.get("hypothesis")) if isinstance(item, dict) else item
        for item in (found if isinstance(found, list) else [None])
    ]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{name} holds no list of hypotheses. Paste them instead.")
    return texts
