"""Which tests run on which database. A test that uses a database runs on both, unless listed."""

import re

# These vary something other than the database, and their queries are also those of other tests.
SQLITE_IS_ENOUGH = (
    # Each provider's dialect of the API. tests/llm covers how calls are stored.
    r"providers/",
    # Each method on each dataset. test_runs and test_comparisons cover how runs are stored.
    r"generation/test_(public_data|task_shapes)\.py",
    # `hypoweb verify` always works in a SQLite database of its own.
    r"replication/test_verifying\.py",
    r"reports/test_recording\.py::test_the_recording_verifies",
    r"backups/test_stored_homes\.py::test_after_",
    # It upgrades a SQLite file, whichever database the other tests use.
    r"backups/test_upgrading\.py::test_an_upgrade_first_makes_a_backup",
    # The demo model's process, the drawing of large plots, and the order of retried calls.
    r"commands/test_embedded_model\.py",
    r"metaanalysis/test_pages\.py::test_400_",
    r"generation/test_runs\.py::test_a_fifth_of_first_tries_failing.*\[(1|4)-",
    # Variations of a method or a table, which are stored just as in test_runs and test_pages.
    r"generation/test_(cues|literature)\.py",
    r"metaanalysis/test_plots\.py",
    r"generation/test_comparisons\.py::test_models_prompts_",
    # Each fault of each call to Prolific. The other tests of paying cover what is stored.
    r"studies/paying/test_every_call\.py",
    # They open every page, as test_access does.
    r"(test_growth|projects/test_navigation)\.py",
    # The owner and a reviewer still open every URL on PostgreSQL.
    r"test_access\.py::test_every_url_admits.*-(anonymous|stranger|administrator|researcher)-",
)


def suits_sqlite(item):
    return "lab" not in item.fixturenames


def suits_postgresql(item):
    """The processes of `hypoweb` have a database of their own, and those of `lab` the test's."""
    uses = set(item.fixturenames)
    if not (item.get_closest_marker("django_db") or uses & {"db", "transactional_db"}):
        return False
    listed = any(re.match(f"tests/{pattern}", item.nodeid) for pattern in SQLITE_IS_ENOUGH)
    return "hypoweb" not in uses and (item.config.getoption("--repeat-all") or not listed)
