"""Giving a project's members their portions of a study's items.

Each portion is a participant, so it is checked, excluded and exported as any other is. A member's
pseudonyms are the same throughout the project, but for the number of the portion at their end.
"""

from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from hypoweb.errors import InputError
from hypoweb.projects.models import User
from studies.actions import admitting
from studies.method.assignment import times_assigned
from studies.models.participants import Participant, Progress, RecruitmentSource, new_pseudonym
from studies.models.studies import Study, StudyState

# After this time, the items of an unfinished portion are offered to others too.
HELD_FOR = timedelta(days=1)


def portions_of(study: Study, member: User) -> QuerySet[Participant]:
    return study.participants.filter(member=member)


def unfinished(study: Study, member: User) -> Participant | None:
    under_way = [Progress.CONSENTED, Progress.WORKING]
    found = portions_of(study, member).filter(progress__in=under_way, withdrawn_at=None).first()
    return None if found is None or has_lapsed(found) else found


def has_lapsed(portion: Participant) -> bool:
    """A closed study's results must come to rest, so a portion cannot be finished for ever."""
    return portion.deadline < timezone.now() and portion.study.state == StudyState.CLOSED


def obstacle(study: Study, member: User) -> str:
    """Why this member cannot begin a new portion, or "" if they can."""
    own, everywhere = portions_of(study, member), Participant.objects.filter(member=member)
    say = study.design.say
    if not study.design.is_for_members:
        return "This study recruits its participants, so members cannot take part in it."
    if own.exclude(withdrawn_at=None).exists():
        return say("portion_withdrawn")
    if study.state != StudyState.OPEN:
        return say("portion_not_open")
    if own.filter(progress__in=[Progress.SCREENED_OUT, Progress.NOT_UNDERSTOOD]).exists():
        return say("portion_screened_out")
    if admitting.took_a_related_study(study, everywhere):
        return say("portion_barred")
    holders = Participant.objects.filter(study=study).holding_a_place(timezone.now())
    assigned = times_assigned(holders.values_list("plan", flat=True))
    seen = admitting.items_seen(study, everywhere)
    if not study.design.choose_new_items(assigned, seen, Random(0)):
        return say("portion_none_left")
    return ""


@transaction.atomic
def take(study: Study, member: User, *, consents: bool) -> Participant:
    """Return the member's unfinished portion if they have one, and otherwise a new one."""
    study, now = admitting.lock(study), timezone.now()
    if portion := unfinished(study, member):
        if study.state != StudyState.CLOSED:
            Participant.objects.filter(pk=portion.pk).update(deadline=now + HELD_FOR)
        return portion
    if reason := obstacle(study, member):
        raise InputError(reason)
    design, known = study.design, portions_of(study, member).exists()
    if not (known or consents):
        raise InputError(design.say("portion_consent_missing"))
    portion = Participant(
        study=study,
        pseudonym=_next_pseudonym(study, member),
        source=RecruitmentSource.MEMBER,
        member=member,
        revision=study.revision,
        consented_at=now,
        deadline=now + HELD_FOR,
    )
    if known or not (design.screening or design.comprehension):
        admitting.give_place(portion, now)
    portion.save()
    return portion


def _next_pseudonym(study: Study, member: User) -> str:
    earlier = Participant.objects.filter(study__project=study.project_id, member=member).first()
    person = earlier.person if earlier else new_pseudonym()
    return f"{person}-{study.participants.filter(pseudonym__startswith=person).count() + 1}"
