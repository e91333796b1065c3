"""Which tests run on which database. A test that uses a database runs on both, unless listed."""

import re
from pathlib import Path

# `make choose-lab-tests` writes this list, by the rules in tests/lab/statements.py.
LIST = Path(__file__).with_name("left_to_sqlite.txt")
LEFT_TO_SQLITE = set(LIST.read_text("utf-8").splitlines())
ONLY_SQLITE = (
    # `hypoweb verify` always works in a SQLite database of its own.
    r"replication/test_verifying\.py",
    r"reports/test_recording\.py::test_the_recording_verifies",
    r"backups/test_stored_homes\.py::test_after_",
    # It upgrades a SQLite file, whichever database the other tests use.
    r"backups/test_upgrading\.py::test_an_upgrade_first_makes_a_backup",
    # It counts queries, and their number does not depend on the database.
    r"test_growth\.py",
)


def suits_sqlite(item):
    return "lab" not in item.fixturenames


def suits_postgresql(item):
    """The processes of `hypoweb` have a database of their own, and those of `lab` the test's."""
    uses = set(item.fixturenames)
    if not (item.get_closest_marker("django_db") or uses & {"db", "transactional_db"}):
        return False
    if any(re.match(f"tests/{pattern}", item.nodeid) for pattern in ONLY_SQLITE):
        return False
    repeated = item.config.getoption("--repeat-all") or item.nodeid not in LEFT_TO_SQLITE
    return "hypoweb" not in uses and repeated
