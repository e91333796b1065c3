import io

import pytest
from django.core.management import call_command


@pytest.mark.django_db
def test_the_migrations_describe_the_models():
    output = io.StringIO()

    call_command("makemigrations", dry_run=True, stdout=output)

    assert output.getvalue().strip() == "No changes detected"
