"""Stored tables, made straight from rows."""

from dataclasses import asdict

from metaanalysis.models import Effect


def stored_table(project, protocol, rows, review=None):
    written = protocol.model_dump(mode="json")
    review = review or project.reviews.create(name="Review", written=written)
    table = review.tables.create(version=review.tables.count() + 1, name="Table", written=written)
    Effect.objects.bulk_create(Effect(table=table, **asdict(row)) for row in rows)
    return table
