"""The tests' own database. Each worker makes it once, and empties it after each test."""

from unittest.mock import patch

import pytest
from django.db import connection, transaction

from hypoweb.backups import upgrading

FILLED_BY_DJANGO = {"auth_permission", "django_content_type"}


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, request):
    if connection.vendor == "postgresql":
        connection.settings_dict["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(scope="session")
def django_db_setup(request):
    """The tables are made as a new site's are. test_migrations compares them with migrated ones."""
    migrate = "django.core.management.commands.migrate.Command.handle"
    with patch(migrate, lambda *arguments, **options: upgrading.upgrade()):
        request.getfixturevalue("django_db_setup")


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """Django's own would truncate every table and connect anew, which outlasts most tests."""
    with django_db_blocker.unblock():
        yield
        empty_the_database()


def empty_the_database():
    tables = set(connection.introspection.django_table_names()) - FILLED_BY_DJANGO
    in_use = [f"SELECT '{name}' WHERE EXISTS (SELECT 1 FROM {name})" for name in sorted(tables)]
    with transaction.atomic(), connection.cursor() as cursor:
        for (name,) in cursor.execute(" UNION ALL ".join(in_use)).fetchall():
            cursor.execute(f"DELETE FROM {name}")
