"""The homes that earlier releases left, and what is compared in them."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).with_name("stored_homes")
FACTS = "facts.json"
MADE_UP_KEY = "sk-made-up-and-opens-nothing"
# An address is part of each replay key, so it cannot hold the mock's port. See `proxied`.
ADDRESS = "http://model.invalid/v1"


def unpack(stored, home):
    with zipfile.ZipFile(stored) as zipped:
        zipped.extractall(home)
    return facts_of(stored)


def facts_of(stored):
    with zipfile.ZipFile(stored) as zipped:
        return json.loads(zipped.read(FACTS))


def contents(backup):
    with zipfile.ZipFile(backup) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist() if "/" in name}


def tables_of(database):
    with closing(sqlite3.connect(database)) as opened:
        opened.row_factory = sqlite3.Row
        names = opened.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: list(map(dict, opened.execute(f'SELECT * FROM "{name}" ORDER BY rowid')))
            for (name,) in names
            if not name.startswith("sqlite_")
        }


def figures(hypoweb):
    """Computed afresh from the stored rows, so that a change in their meaning shows."""
    return {
        "results": hypoweb.json("study", "results", 1),
        "bonuses": hypoweb.json("study", "bonuses", 1),
    }


def proxied(server):
    """The environment in which calls to ADDRESS go to the mock, which stands as their proxy."""
    names = {"http_proxy": server.url.removesuffix("/v1"), "no_proxy": "127.0.0.1,localhost"}
    return names | {name.upper(): value for name, value in names.items()}


def verdict(hypoweb, package):
    found = hypoweb.json("verify", hypoweb.home / package)
    return {
        "checked": found["checked"],
        "mismatches": found["mismatches"],
        "agreeing": [result["name"] for result in found["agreeing"]],
        "unchecked": [result["name"] for result in found["unchecked"]],
    }
