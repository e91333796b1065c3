"""Stored tables, made straight from rows."""

from dataclasses import asdict

from metaanalysis.method.protocol import Protocol
from metaanalysis.models import Effect


def stored_table(project, protocol, rows, review=None):
    written = protocol.model_dump(mode="json")
    review = review or project.reviews.create(name="Review", written=written)
    table = review.tables.create(version=review.tables.count() + 1, name="Table", written=written)
    Effect.objects.bulk_create(Effect(table=table, **asdict(row)) for row in rows)
    return table


def protocol_of(measure="other", *moderators, **more):
    texts = dict.fromkeys(("question", "treatment", "control", "outcome"), "Any")
    return Protocol(**texts, measure=measure, moderators=moderators, **more)
