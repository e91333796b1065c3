"""What a researcher can do about one participant. None of it changes what they are paid."""

import re

from django.db import transaction
from django.utils import timezone

from hypoweb.errors import InputError
from hypoweb.projects.models import User
from hypoweb.tabular.cells import clean
from studies.actions import payments
from studies.models import Participant
from studies.models.participants import Mode, Progress
from studies.models.studies import new_token
from studies.results.departures import ERASED, EXCLUDED, REINSTATED

MAX_REASON = 500


def may_exclude(person: Participant) -> bool:
    finished = person.mode == Mode.LIVE and person.progress == Progress.FINISHED
    return finished and not (person.withdrawn_at or person.erased_at)


@transaction.atomic
def exclude(person: Participant, *, reason: str, by: User) -> None:
    person, reason = _locked(person), " ".join(clean(reason).split())
    if not 0 < len(reason) <= MAX_REASON:
        raise InputError(f"Give a reason of 1 to {MAX_REASON} characters.")
    if not may_exclude(person):
        raise InputError(f"{person} has no finished answers to exclude.")
    # The record is for good, and reviewers read it. An id as short as "12" could be any number.
    for given in (person.recruiter_id, person.submission_id):
        if len(given) > 3 and re.search(rf"(?<!\w){re.escape(given)}(?!\w)", reason, re.IGNORECASE):
            raise InputError("Leave the recruiter’s id out of the reason, which is never erased.")
    if person.excluded_for != reason:
        person.excluded_for = reason
        person.save(update_fields=["excluded_for"])
        person.study.record(EXCLUDED, by=by, detail=f"{person}: {reason}")


@transaction.atomic
def reinstate(person: Participant, *, by: User) -> None:
    """Takes back a researcher's exclusion. One by the preregistered rules stands."""
    person = _locked(person)
    if person.excluded_for:
        person.excluded_for = ""
        person.save(update_fields=["excluded_for"])
        person.study.record(REINSTATED, by=by, detail=str(person))


@transaction.atomic
def erase(person: Participant, *, by: User) -> None:
    """The row stays, so that the flow still accounts for everyone who consented."""
    person, now = _locked(person), timezone.now()
    if person.erased_at:
        return
    under_way = person.progress in (Progress.CONSENTED, Progress.WORKING) and person.deadline > now
    if under_way and person.mode == Mode.LIVE and not (person.withdrawn_at or person.released_at):
        raise InputError(
            f"{person} is still taking part, and could not be paid once erased. "
            "Wait until they finish, withdraw or pass the time limit."
        )
    payments.forget(person)
    person.answers.all().delete()
    person.recruiter_id = person.submission_id = ""
    person.token, person.erased_at = new_token(), now
    person.save(update_fields=["recruiter_id", "submission_id", "token", "erased_at"])
    person.study.record(ERASED, by=by, detail=str(person))


def _locked(person: Participant) -> Participant:
    return Participant.objects.select_for_update().get(pk=person.pk)
