import io
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection

from hypoweb.backups import restoring, schema


@pytest.mark.django_db
def test_the_migrations_describe_the_models():
    output = io.StringIO()

    call_command("makemigrations", dry_run=True, stdout=output)

    assert output.getvalue().strip() == "No changes detected"


def described():
    """Each table's columns and constraints. Their order and most names follow from history."""
    found, look = {}, connection.introspection
    with connection.cursor() as cursor:
        for table in look.table_names(cursor):
            if table == "auth_group_permissions":
                continue  # Django's own migrations give it a wider id than its model has.
            columns = look.get_table_description(cursor, table)
            constraints = look.get_constraints(cursor, table).values()
            found[table] = (
                sorted((one.name, one.type_code, one.null_ok) for one in columns),
                sorted(repr(sorted(one.items())) for one in constraints),
            )
    return found


def test_a_new_database_has_the_tables_that_the_migrations_make(transactional_db, tmp_path):
    made = described()  # The tests' database is made as a new site's is.
    assert schema.applied() == schema.released()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("CREATE SCHEMA new_site; SET search_path TO new_site")
            empty = closing(connection)
        else:
            empty = restoring._as_default_database(tmp_path / "new.sqlite3")

    with empty:
        call_command("migrate", verbosity=0)

        assert described() == made
