"""Admitting participants: recognising them, turning them away, consent, and assigning an arm."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from hypoweb.errors import HypowebError
from hypoweb.locks import take_turns
from studies.method import assignment
from studies.method.arrivals import Arrival
from studies.models.participants import Mode, Participant, Progress, RecruitmentSource
from studies.models.studies import Study, StudyState, new_token

FULL, BARRED, BEGUN, NO_ID = "full", "barred", "begun", "no_id"
MEMBERS_ONLY = "members_only"


class TurnedAway(HypowebError):
    """`reason` is one of the names above, or the state of a study that is not open."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"This study cannot be joined: {reason}.")
        self.reason = reason


def recognise(study: Study, who: Arrival, tokens: Collection[str]) -> Participant | None:
    """The participant whom a visitor has proved to be, by a token or by both Prolific ids."""
    people = study.participants.filter(mode=who.mode)
    proof = Q(token__in=tokens)
    if who.submission_id:
        proof |= Q(submission_id=who.submission_id)
    # If the link has no id, the last person who used this browser continues.
    if who.source != RecruitmentSource.OPEN:
        people = people.filter(source=who.source, recruiter_id=who.recruiter_id)
    if who.mode == Mode.TEST:
        people = people.filter(submission_id=who.submission_id)
    return people.filter(proof).last()


def check_may_join(study: Study, who: Arrival, tokens: Collection[str]) -> None:
    """Raise unless someone who was not recognised may consent now."""
    if who.mode == Mode.PREVIEW:
        return
    if study.design.is_for_members:
        raise TurnedAway(MEMBERS_ONLY)
    same_person = Q(token__in=tokens)
    if who.recruiter_id:
        same_person = Q(source=who.source, recruiter_id=who.recruiter_id)
    before = Participant.objects.live().filter(same_person)
    if who.mode == Mode.LIVE and before.filter(study=study).exists():
        raise TurnedAway(BEGUN)
    if study.state != StudyState.OPEN:
        raise TurnedAway(study.state)
    if who.mode == Mode.TEST:
        return
    if who.source == RecruitmentSource.OPEN and not study.design.recruitment.open_link:
        raise TurnedAway(NO_ID)
    if took_a_related_study(study, before):
        raise TurnedAway(BARRED)
    if (keys := study.design.item_keys) and len(items_seen(study, before)) == len(keys):
        raise TurnedAway(BARRED)
    if not _vacancy(study, timezone.now())[0]:
        raise TurnedAway(FULL)


@transaction.atomic
def consent(study: Study, who: Arrival, *, ticket: str, tokens: Collection[str]) -> Participant:
    """Create the participant. The form's `ticket` becomes their token, so a repeat finds them."""
    study = lock(study)
    if who.mode != Mode.PREVIEW and (known := recognise(study, who, [ticket, *tokens])):
        return known
    if who.recruiter_id:  # They may be entering a related study in another window.
        take_turns(f"the arrival of {who.recruiter_id}")
    check_may_join(study, who, tokens)
    design, now = study.design, timezone.now()
    participant = Participant(
        study=study,
        token=new_token() if Participant.objects.filter(token=ticket).exists() else ticket,
        revision=study.revision,
        consented_at=now,
        deadline=now + timedelta(minutes=design.rules.time_limit_minutes),
        **vars(who),
    )
    if not design.screening and not design.comprehension:
        give_place(participant, now)
    participant.save()
    return participant


def lock(study: Study) -> Study:
    """Lock the study's database row, so that people who arrive together get balanced arms."""
    return Study.objects.select_for_update().get(pk=study.pk)


def give_place(participant: Participant, now: datetime) -> None:
    """Set their arm and plan, or that no place is left. The caller holds `lock`, and saves."""
    study = participant.study
    if participant.mode == Mode.LIVE:
        arms, assigned = _vacancy(study, now)
    else:
        arms, assigned = list(range(len(study.design.arm_names))), Counter()
    rng = Random(f"{study.seed} {participant.pseudonym}")
    if arms:
        participant.plan = assignment.draw_plan(study.design, assigned, rng, _seen_by(participant))
    if not participant.plan:
        participant.progress = Progress.NO_PLACE
        return
    if participant.arm is None:
        participant.arm = rng.choice(arms)
    participant.progress, participant.opening_pages = Progress.WORKING, participant.position


@transaction.atomic
def look_for_a_place(turned_away: Participant) -> Participant:
    """Give someone who found no place one that has come free, with the whole time limit."""
    study, now = lock(turned_away.study), timezone.now()
    participant = study.participants.select_for_update().get(pk=turned_away.pk)
    gone = participant.withdrawn_at or participant.erased_at or participant.released_at
    waiting = participant.progress == Progress.NO_PLACE and not (gone or participant.is_member)
    if not waiting or study.state != StudyState.OPEN:
        return participant
    if participant.recruiter_id:  # They may have joined a related study since.
        take_turns(f"the arrival of {participant.recruiter_id}")
        own = Participant.objects.live().filter(
            source=participant.source, recruiter_id=participant.recruiter_id
        )
        if took_a_related_study(study, own):
            return participant
    give_place(participant, now)
    if participant.progress == Progress.WORKING:
        participant.answered_at = now
        participant.deadline = now + timedelta(minutes=study.design.rules.time_limit_minutes)
        participant.save()
    return participant


def took_a_related_study(study: Study, own: QuerySet[Participant]) -> bool:
    return own.filter(study__related=study).exclude(progress=Progress.NO_PLACE).exists()


def items_seen(study: Study, own: QuerySet[Participant]) -> set[int]:
    """The study's items that one person has been given, here or elsewhere in the project."""
    seen = set()
    of_its_kind = own.filter(study__project=study.project_id, study__kind=study.kind)
    for earlier in of_its_kind.prefetch_related("study"):  # so that each design is read once
        keys = earlier.study.design.item_keys
        seen |= {keys[number] for number in assignment.times_assigned([earlier.plan])}
    return {number for number, key in enumerate(study.design.item_keys) if key in seen}


def _seen_by(participant: Participant) -> set[int]:
    study, known_as = participant.study, participant.recruiter_id or participant.member_id
    if not (study.design.item_keys and known_as and participant.mode == Mode.LIVE):
        return set()
    take_turns(f"the arrival of {known_as}")
    own = Participant.objects.live().filter(
        source=participant.source,
        recruiter_id=participant.recruiter_id,
        member=participant.member_id,
    )
    return items_seen(study, own)


def _vacancy(study: Study, now: datetime) -> tuple[list[int], Counter[int]]:
    """The arms that a newcomer may join, and how often each item has been assigned."""
    design, holders = study.design, Participant.objects.filter(study=study).holding_a_place(now)
    held = dict(holders.order_by().values_list("arm").annotate(Count("pk")))
    plans = holders.values_list("plan", flat=True) if design.balances_items else []
    assigned, places = assignment.times_assigned(plans), study.places
    if design.needs_more_answers(assigned):
        places = max(places, sum(held.values()) + 1)
    return assignment.open_arms(held, arms=len(design.arm_names), places=places), assigned
