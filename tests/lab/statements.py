"""A pytest plugin that records the SQL of each test, and lists those to leave to SQLite.

PostgreSQL keeps the tests that `ALWAYS` names, those that use the database from several threads,
and those in which a statement fails, since a failure ends its transaction there. It also keeps
enough others to run each of the product's statements, with each kind of value in `UNUSUAL`.
"""

import math
import re
import sys
import threading
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path

import pytest
from django.db import DatabaseError
from django.db.backends.utils import CursorWrapper

from tests.lab.choosing import LIST

ALWAYS = re.compile(
    r"tests/(lab/|jobs/|studies/paying/(?!test_every_call)|backups/test_backups"
    r"|backups/test_upgrading\.py::test_later|test_databases|test_migrations)"
)
# The two databases store, compare or sort these differently.
UNUSUAL = {
    "large": lambda value: isinstance(value, int) and abs(value) >= 2**15,
    "huge": lambda value: isinstance(value, int) and abs(value) >= 2**31,
    "not finite": lambda value: isinstance(value, float) and not math.isfinite(value),
    "long": lambda value: isinstance(value, str) and len(value) > 2000,
    "NUL": lambda value: isinstance(value, str) and "\0" in value,
    "not ASCII": lambda value: isinstance(value, str) and not value.isascii(),
}
CHECKOUT = Path(__file__).parents[2]
TESTS = str(CHECKOUT / "tests")
PRODUCT = tuple(str(CHECKOUT / app) for app in ("hypoweb", "generation", "studies", "metaanalysis"))
KEEP = "keep"

sent = set()  # by the test that is running
statements, seconds = defaultdict(set), Counter()  # by test


def shape(sql):
    """Without what varies from one run of a statement to the next, such as a list's length."""
    sql = re.sub(r"\d+", "0", sql)
    sql = re.sub(r"%s(, %s)+", "%s", sql)
    sql = re.sub(r"(\([^()]*\))(, \1)+", r"\1", sql)
    sql = re.sub(r"(WHEN \([^()]*\) THEN \S+ )\1+", r"\1", sql)
    return sha256(sql.encode()).hexdigest()[:16]


def callers():
    frame = sys._getframe(2)
    while frame := frame.f_back:
        if frame.f_code.co_filename.startswith((TESTS, *PRODUCT)):
            yield frame.f_code.co_filename


def note(sql, values):
    files = list(callers())
    started_by_a_test = any(file.startswith(TESTS) for file in files)
    if started_by_a_test and threading.current_thread() is not threading.main_thread():
        sent.add(KEEP)
    if files and files[0].startswith(PRODUCT):
        name = shape(str(sql))
        values = [v for one in values for v in (one if isinstance(one, list | tuple) else [one])]
        sent.add(name)
        sent.update(f"{name} {kind}" for kind, fits in UNUSUAL.items() if any(map(fits, values)))


def noted(execute):
    def execute_and_note(cursor, sql, values, *more):
        note(sql, values or ())
        try:
            return execute(cursor, sql, values, *more)
        except DatabaseError:
            sent.add(KEEP)
            raise

    return execute_and_note


def to_repeat(statements, seconds):
    """A quick set of tests that together send every statement."""
    kept = [test for test in statements if ALWAYS.match(test) or KEEP in statements[test]]
    missing = set().union(*statements.values()).difference(*map(statements.get, kept))
    added = []
    while missing:
        added.append(max(statements, key=lambda t: len(statements[t] & missing) / seconds[t]))
        missing -= statements[added[-1]]
    # A test that was chosen early may have been made unnecessary by later ones.
    senders = Counter(one for test in kept + added for one in statements[test])
    for test in sorted(added, key=seconds.get, reverse=True):
        if all(senders[one] > 1 for one in statements[test]):
            added.remove(test)
            senders.subtract(statements[test])
    return {*kept, *added}


def pytest_configure():
    CursorWrapper._execute = noted(CursorWrapper._execute)
    CursorWrapper._executemany = noted(CursorWrapper._executemany)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.statements = list(sent)  # A worker sends a report's attributes to the main process.
    sent.clear()
    return report


def pytest_runtest_logreport(report):
    statements[report.nodeid].update(report.statements)
    seconds[report.nodeid] += report.duration


def pytest_terminal_summary(terminalreporter, exitstatus, config):
    if exitstatus == pytest.ExitCode.OK and not hasattr(config, "workerinput"):
        left = sorted(statements.keys() - to_repeat(statements, seconds))
        LIST.write_text("".join(f"{test}\n" for test in left), "utf-8")
        terminalreporter.line(f"{len(left)} of {len(statements)} tests are left to SQLite.")
