"""A table's effects, and a search's candidates, as files."""

from hypoweb.tabular import write_csv, write_xlsx
from metaanalysis.method.discovery import Result
from metaanalysis.method.effects.formulas import ROLES
from metaanalysis.models import Table


def effects(table: Table, form: str) -> bytes:
    """With metafor's names for the effect and its variance."""
    found, moderators = list(table.visible()), [m.name for m in table.protocol.moderators]
    raw = [role for role in ROLES[3:] if any(role in effect.values for effect in found)]
    own = ["study", "row", "yi", "vi", *raw, "remarks"]
    headers = [f"moderator {name}" if name.casefold() in own else name for name in moderators]
    columns = [*own[:-1], *headers, "remarks"]
    rows = [
        [
            *(e.study, e.number, e.effect, e.variance),
            *map(e.values.get, raw),
            *map(e.moderators.get, moderators),
            " ".join(e.remarks.splitlines()),
        ]
        for e in found
    ]
    if form == "csv":
        return write_csv(columns, rows)
    left_out = [[gone["row"], gone["reason"]] for gone in table.left_out]
    return write_xlsx({"effects": (columns, rows), "left out": (["row", "reason"], left_out)})


def candidates(result: Result) -> bytes:
    columns = ["predicate", "rows", "studies", "verdict", "direction", "bound", "effect", "se"]
    columns += ["p_adjusted", "half", "paper_effect", "paper_p_adjusted"]
    rows = (
        [
            *(c.predicate, c.rows, c.studies, c.valid.status, c.valid.direction, c.valid.bound),
            *(c.valid.effect, c.valid.se, c.valid.p_adjusted, c.half),
            *((c.paper.effect, c.paper.p_adjusted) if c.paper else (None, None)),
        ]
        for c in result.candidates
    )
    return write_csv(columns, rows)
