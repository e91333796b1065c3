"""A database from before some migrations."""

import zipfile
from functools import partial

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from hypoweb.backups import archive, restoring, saving, schema, upgrading
from hypoweb.errors import HypowebError
from hypoweb.llm.models import Endpoint
from tests.backups.stored import contents

EARLY = {("llm", "0001_initial"), ("jobs", "0001_initial"), ("projects", "0001_initial")}


@pytest.fixture
def early_database(transactional_db, settings, tmp_path):
    """Returns a context in which it is the default database."""
    settings.HOME = tmp_path
    opened = partial(restoring._as_default_database, tmp_path / "early.sqlite3")
    with opened():
        schema.migrate_to(
            EARLY | {m for m in schema.released() if m[0] in ("auth", "contenttypes")}
        )
        tables = {table.__name__: table for table in schema.tables(schema.applied())}
        tables["Endpoint"].objects.create(preset="openrouter", context_tokens=512, concurrency=1)
    return opened


def test_an_upgrade_first_makes_a_backup(early_database, tmp_path):
    (tmp_path / "backups").mkdir()
    for year in range(2001, 2005):
        (tmp_path / "backups" / f"{upgrading.PURPOSE}-{year}.zip").touch()

    with early_database():
        before = saving.save(tmp_path / "before.zip", with_files=False)
        upgrading.migrate(tmp_path)
        assert schema.applied() == schema.released()
        upgrading.migrate(tmp_path)

    *older, backup = sorted((tmp_path / "backups").iterdir())
    assert [path.stem[-4:] for path in older] == ["2003", "2004"]
    assert b"send_logprobs" not in zipfile.ZipFile(backup).read("tables/llm_endpoint.jsonl")
    assert contents(backup) == contents(before.path)
    with archive.opened(backup) as (_, manifest):
        assert set(manifest.migrations) == set(before.manifest.migrations)


def test_later_releases_restore_a_backup_from_before_an_upgrade(early_database, tmp_path):
    with early_database():
        backup = saving.save(tmp_path / "before.zip", with_files=False).path

    restoring.restore(backup, replace=False)

    assert Endpoint.objects.get().send_logprobs is False  # as a later migration decides


def test_a_later_releases_database_is_left_alone(db, tmp_path):
    MigrationRecorder(connection).record_applied("projects", "9999_later")

    with pytest.raises(HypowebError, match="later Hypoweb"):
        upgrading.migrate(tmp_path)
