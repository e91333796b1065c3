"""Reading the bonus ledger: which bonuses are due, their totals, and the ledger as a file."""

from collections import Counter, defaultdict

from django.db.models import Count, QuerySet, Sum

from hypoweb.tabular import write_csv
from studies.method.money import units
from studies.models import Bonus, LedgerLine, ProlificReading, Study
from studies.models.participants import NOT_FOUND
from studies.models.payments import BonusState


def bonuses(study: Study) -> QuerySet[Bonus]:
    return Bonus.objects.filter(participant__study=study)


def payable(study: Study) -> QuerySet[Bonus]:
    """The bonuses that can be paid now. It does not matter who is in the analysis."""
    earned = bonuses(study).filter(state=BonusState.EARNED, participant__withheld_for="")
    earned = earned.exclude(participant__in=list(unexplained(study)))
    return earned.filter(participant__erased_at=None).exclude(
        participant__recruiter_status=NOT_FOUND
    )


def unexplained(study: Study) -> dict[int, list[int]]:
    """By participant, the payments on Prolific that are neither in the ledger nor known extras."""
    if (reading := ProlificReading.objects.filter(study=study).first()) is None:
        return {}
    recorded: defaultdict[int, Counter[int]] = defaultdict(Counter)
    paid = bonuses(study).filter(state=BonusState.PAID)
    for pk, cents in paid.values_list("participant", "cents"):
        recorded[pk][cents] += 1
    found = {}
    for key, read in reading.bonuses.items():
        shown, ours = Counter(read["cents"]) - Counter(read.get("extras", [])), recorded[int(key)]
        # Someone who pays by hand may add the amounts up.
        if shown - ours and sum(shown.elements()) != sum(ours.elements()):
            found[int(key)] = list((shown - ours).elements())
    return found


def total(bonuses: QuerySet[Bonus]) -> dict[str, int]:
    return bonuses.aggregate(
        people=Count("participant", distinct=True), cents=Sum("cents", default=0)
    )


def totals(study: Study) -> dict[str, dict[str, int]]:
    """By state. An earned bonus that is not `payable` counts as held back instead."""
    every, due = bonuses(study), payable(study)
    found = {state: total(every.filter(state=state)) for state in BonusState.values}
    held = every.filter(state=BonusState.EARNED).exclude(pk__in=due)
    return found | {BonusState.EARNED.value: total(due), "held back": total(held)}


def ledger_csv(study: Study) -> bytes:
    lines = LedgerLine.objects.filter(bonus__participant__study=study)
    rows = (
        [
            *(line.at.isoformat(timespec="seconds"), str(line.bonus.participant), line.state),
            *(units(line.bonus.cents), line.bonus.currency, line.payout_id),
            *(str(line.by) if line.by else None, line.note, line.bonus.purpose),
        ]
        for line in lines.select_related("bonus__participant", "by")
    )
    return write_csv(
        ["at", "participant", "state", "amount", "currency", "payout", "by", "note", "purpose"],
        rows,
    )
