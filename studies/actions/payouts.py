"""Listing, confirming and settling payouts. A bonus is never in two that could both be paid."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from hypoweb.errors import InputError
from hypoweb.projects.models import User
from hypoweb.tabular import write_csv
from studies.actions import disclosing, ledger, prolific_jobs, restoring
from studies.method.money import units
from studies.models import Bonus, Payout, Study
from studies.models.participants import RecruitmentSource
from studies.models.payments import (
    NOT_OWED,
    BonusPurpose,
    BonusState,
    PayoutMethod,
    PayoutStatus,
    ProlificTask,
)
from studies.results import bonus_totals, differences
from studies.results.departures import EXPORTED_IDS
from studies.results.differences import TIME_TO_SHOW

QUOTE_LIFE = timedelta(hours=1)


def to_list(study: Study, way: str) -> QuerySet[Bonus]:
    due = bonus_totals.payable(study)
    if way == PayoutMethod.OTHER_LIST:
        return due.exclude(participant__source=RecruitmentSource.PROLIFIC)
    if way == PayoutMethod.LIST:  # It names a person once. Their other bonus is in the next list.
        due = due.exclude(
            Exists(due.filter(participant=OuterRef("participant"), pk__lt=OuterRef("pk")))
        )
    return due.filter(participant__source=RecruitmentSource.PROLIFIC)


def create_payout(
    study: Study, bonuses: Sequence[Bonus], way: PayoutMethod, stage: PayoutStatus, **more: object
) -> Payout:
    cents, currency = sum(bonus.cents for bonus in bonuses), study.design.pay.currency
    payout = study.payouts.create(way=way, stage=stage, cents=cents, currency=currency, **more)
    payout.bonuses.set(bonuses)
    return payout


@transaction.atomic
def export(study: Study, way: PayoutMethod, *, by: User | None) -> Payout:
    ledger.lock_ledger(study)
    restoring.check_may_pay(study, way)
    if not (due := list(to_list(study, way))):
        raise InputError("Every bonus that is due has been listed or paid already.")
    payout = create_payout(study, due, way, PayoutStatus.LISTED, created_by=by)
    hold(payout, PayoutStatus.LISTED, by=by)
    study.record(EXPORTED_IDS, by=by, detail=f"With bonuses: {payout}.")
    if any(bonus.purpose == BonusPurpose.ANSWERS for bonus in due):
        disclosing.record_if_early(study, "Listed the bonuses for correct answers.", by)
    return payout


def hold(payout: Payout, stage: PayoutStatus, *, by: User | None) -> None:
    """Keep the payout's bonuses out of any other. The caller holds the study's lock."""
    payout.bonuses.update(payout=payout)
    ledger.advance(payout, stage, by=by)


def as_file(payout: Payout) -> bytes:
    """What is still to be paid of an exported list."""
    due = payout.held.exclude(state__in=NOT_OWED).select_related("participant")
    if payout.way == PayoutMethod.LIST:
        return prolific_lines([(b.participant.recruiter_id, b.cents) for b in due]).encode()
    rows = (
        [str(b.participant), b.participant.recruiter_id, units(b.cents), b.currency] for b in due
    )
    return write_csv(["participant", "recruiter_id", "bonus", "currency"], rows)


def age_of_reading(study: Study, to_pay: QuerySet[Bonus]) -> str:
    """Empty if Prolific cannot be asked about these bonuses."""
    theirs = to_pay.filter(participant__source=RecruitmentSource.PROLIFIC)
    return differences.age_of_reading(study, theirs) if prolific_jobs.is_linked(study) else ""


def risk_after_erasing(study: Study, to_pay: QuerySet[Bonus]) -> str:
    """A warning, if one of these bonuses may be the second of someone who was paid and erased."""
    paid = study.participants.filter(bonus__state=BonusState.PAID)
    if prolific_jobs.is_linked(study):  # Reading the study back finds their first bonus.
        paid = paid.exclude(source=RecruitmentSource.PROLIFIC)
    erased_before = paid.filter(
        source=OuterRef("participant__source"), erased_at__lte=OuterRef("participant__consented_at")
    )
    if not (people := bonus_totals.total(to_pay.filter(Exists(erased_before)))["people"]):
        return ""
    return (
        f"{people:,} of the people to be paid began after you erased someone who had been paid a "
        "bonus. The study cannot recognise an erased person who takes part again. Before you pay, "
        "check in your recruiter's records that nobody gets a bonus for this study twice."
    )


def prolific_lines(bonuses: Sequence[tuple[str, int]]) -> str:
    """Prolific takes these amounts in dollars or pounds, and all others in cents or pence."""
    return "\n".join(f"{who},{units(cents)}" for who, cents in bonuses)


def quotes(study: Study) -> QuerySet[Payout]:
    """The priced payouts that can be confirmed: recent ones whose bonuses are all still due."""
    recent = study.payouts.filter(
        stage=PayoutStatus.QUOTED, created_at__gt=timezone.now() - QUOTE_LIFE
    )
    return recent.exclude(
        bonuses__in=bonus_totals.bonuses(study).exclude(pk__in=bonus_totals.payable(study))
    )


@transaction.atomic
def confirm(study: Study, seen: Sequence[int], *, by: User) -> None:
    """Commit to paying exactly the quotes that were `seen`."""
    ledger.lock_ledger(study)
    restoring.check_may_pay(study, PayoutMethod.API)
    chosen = list(quotes(study).filter(pk__in=seen))
    if not chosen or len(chosen) != len(seen):
        raise InputError("That payment has been confirmed already, or is out of date.")
    for payout in chosen:
        hold(payout, PayoutStatus.CONFIRMED, by=by)
    prolific_jobs.start(study, ProlificTask.PAY, confirmed=sorted(seen), by=by)


@transaction.atomic
def settle(payout: Payout, *, paid: bool, by: User) -> None:
    """Record what a researcher says about a payout whose outcome Hypoweb cannot see."""
    ledger.lock_ledger(payout.study)
    payout.refresh_from_db()
    cancelled = payout.stage == PayoutStatus.CONFIRMED and not paid
    if payout.stage not in (PayoutStatus.LISTED, PayoutStatus.UNKNOWN) and not cancelled:
        raise InputError(f"This payout is {payout.stage}, so its status cannot be changed by hand.")
    if not paid and payout.sent_at and timezone.now() < payout.sent_at + TIME_TO_SHOW:
        raise InputError(
            "Prolific may still be paying it. Wait an hour from when it was sent, then read the "
            "study back."
        )
    note = "A researcher marked it as paid." if paid else "A researcher marked it as not paid."
    ledger.advance(payout, PayoutStatus.PAID if paid else PayoutStatus.VOID, note=note, by=by)


@transaction.atomic
def owe_screened_out(study: Study, seen: Sequence[int], *, by: User) -> None:
    """Enter a bonus for each of the people `seen` whom Prolific has not paid for screening."""
    ledger.lock_ledger(study)
    if not (people := list(prolific_jobs.screened_out_unpaid(study).filter(pk__in=seen))):
        raise InputError("Nobody was chosen whose pay for screening is still missing.")
    for person in people:
        ledger.owe(person, BonusPurpose.SCREENING, study.design.screen_out_cents, by=by)


@transaction.atomic
def accept_extras(study: Study, seen: Sequence[int], *, by: User) -> None:
    """Record that what Prolific shows for the people `seen` came on top of what they are owed."""
    ledger.lock_ledger(study)
    unexplained, read = bonus_totals.unexplained(study), prolific_jobs.note(study).bonuses
    if not (people := list(study.participants.filter(pk__in=set(seen) & set(unexplained)))):
        raise InputError("Those payments no longer hold anything back.")
    for person in people:
        read[str(person.pk)].setdefault("extras", []).extend(unexplained[person.pk])
    prolific_jobs.note(study, bonuses=read)
    study.record("accepted extra payments", by=by, detail=", ".join(map(str, people)))


@transaction.atomic
def owe_missing(study: Study, seen: Sequence[int], *, by: User) -> None:
    """Make bonuses due again that are recorded as paid, but that Prolific does not show."""
    ledger.lock_ledger(study)
    if not (missing := set(seen) & {bonus.pk for bonus in differences.missing_bonuses(study)}):
        raise InputError("Those bonuses are no longer missing. Read the study back.")
    note = "Prolific did not show it, and a researcher made it due again."
    ledger.owe_again(Bonus.objects.filter(pk__in=missing), note=note, by=by)
