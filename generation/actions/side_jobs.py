from django.db import transaction

from generation.actions.runs import hold, new_job
from generation.models import BankCheck, Counterparts
from hypoweb.jobs.actions import wake_worker
from hypoweb.jobs.models import UNDER_WAY
from hypoweb.llm.models import Endpoint
from hypoweb.projects.models import Project, User


@transaction.atomic
def start_check(check: BankCheck, endpoint: Endpoint, *, seconds: float, by: User) -> BankCheck:
    """Save and start a check, or return the same one if it is under way."""
    hold(check.dataset)
    same = check.bank.checks.filter(
        kind=check.kind,
        dataset=check.dataset,
        rows=check.rows,
        seed=check.seed,
        job__meters__endpoint=endpoint,
        job__status__in=UNDER_WAY,
    ).first()
    if same:
        return same
    title = f"{check}: {check.bank}"
    check.job = new_job(check.bank.project, "bank-check", title, [endpoint], seconds, by)
    check.save()
    wake_worker(check.job)
    return check


@transaction.atomic
def start_building(
    build: Counterparts, project: Project, endpoint: Endpoint, *, seconds: float, by: User
) -> Counterparts:
    others = Counterparts.objects.filter(
        job__project=project, job__meters__endpoint=endpoint, job__status__in=UNDER_WAY
    )
    for other in others:
        if other.pairs == build.pairs:
            return other
    build.job = new_job(project, "counterparts", f"Writing {build}", [endpoint], seconds, by)
    build.save()
    wake_worker(build.job)
    return build
