"""The job that runs an errand."""

import time

from django.conf import settings

from hypoweb.errors import HypowebError
from hypoweb.jobs.reporter import Reporter
from hypoweb.llm import keys
from hypoweb.views import full_address
from studies.actions.errands import account_of
from studies.method.money import money
from studies.models import Errand, Study
from studies.models.payments import Task
from studies.prolific import bonuses, listing, submissions
from studies.prolific.client import Client, InDoubt


def execute(reporter: Reporter) -> None:
    errand = Errand.objects.select_related("study").get(job=reporter.job)
    if (account := account_of(errand.study)) is None:
        raise HypowebError("This project no longer has a Prolific token.")

    def pause(tried: int) -> None:
        time.sleep(settings.PROLIFIC_FIRST_RETRY_SECONDS * 2 ** (tried - 1))
        reporter.check()

    token = keys.decrypt(account.encrypted_token, page="Payments")
    client = Client(settings.PROLIFIC_API_URL, token, settings.PROLIFIC_TIMEOUT_SECONDS, pause)
    if errand.task == Task.DRAFT:
        _create_draft(errand.study, account.prolific_project, client, reporter)
        return
    if errand.task not in (Task.SYNC, Task.PAY):
        _check_terms(errand, account.prolific_project, client)
    {
        Task.PLACES: _add_places,
        Task.SYNC: submissions.sync,
        Task.APPROVE: submissions.approve,
        Task.QUOTE: bonuses.quote,
        Task.PAY: bonuses.pay,
    }[Task(errand.task)](errand, client, reporter)


def _check_terms(errand: Errand, project: str, client: Client) -> None:
    """So that the total that a researcher confirms is the one that is spent."""
    there, pay = client.study(errand.study.prolific_id), errand.study.design.pay
    _check_currency(errand.study, there.project or project, client)
    if errand.task != Task.QUOTE and round(there.reward) != pay.reward_cents:
        raise HypowebError(
            f"The reward on Prolific is {money(round(there.reward), pay.currency)}, not this "
            f"study's {money(pay.reward_cents, pay.currency)}. Do this on Prolific's own site."
        )


def _check_currency(study: Study, project: str, client: Client) -> None:
    """Amounts are sent as bare numbers, which Prolific takes to be in its workspace's currency."""
    ours, theirs = study.design.pay.currency, client.currency(project)
    if theirs != ours:
        raise HypowebError(
            f"This study pays in {ours}, but that Prolific workspace pays in {theirs[:10]}. Use "
            "another workspace, or copy the study and change its currency."
        )


def _create_draft(study: Study, project: str, client: Client, reporter: Reporter) -> None:
    if study.prolific_id:
        return
    _check_currency(study, project, client)
    link, places = full_address(study.entry_path), study.paid_places
    fields = listing.draft(study.design, name=study.name, link=link, places=places, project=project)
    try:
        made = client.create_study(fields)
    except InDoubt as doubt:
        raise HypowebError(f"{doubt} If the draft is on Prolific, give its id here.") from None
    with reporter.saving():
        Study.objects.filter(pk=study.pk).update(prolific_id=made.id)
        study.record("created the draft on Prolific", by=reporter.job.created_by, detail=made.id)
    if made.maximum_allowed_time:
        reporter.log(f"Prolific allows each person {made.maximum_allowed_time:g} minutes.")
    reporter.log("The draft is on Prolific. Choose its audience and publish it there.")


def _add_places(errand: Errand, client: Client, reporter: Reporter) -> None:
    study = errand.study
    had = client.study(study.prolific_id).total_available_places
    study.refresh_from_db(fields=["places", "refills"])
    if had < study.paid_places:
        client.set_places(study.prolific_id, study.paid_places)
    reporter.log(f"Prolific had {had:,} places, and now has {max(had, study.paid_places):,}.")
