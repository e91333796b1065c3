from django.db import transaction
from django.db.models import F
from django.utils import timezone

from hypoweb.jobs import runner
from hypoweb.jobs.models import UNDER_WAY, Job, Status, new_lease
from hypoweb.jobs.tasks import run_job
from hypoweb.projects.models import User

MAX_LAPSES = 5


def wake_worker(job: Job) -> None:
    # Robust: if the broker is down, the sweep sends the message again.
    transaction.on_commit(lambda: run_job.delay(job.pk), robust=True)


@transaction.atomic
def cancel(job: Job, *, by: User) -> None:
    row = Job.objects.filter(pk=job.pk, cancel_requested=False)
    waiting = row.filter(status=Status.QUEUED).update(status=Status.CANCELLED)
    if waiting or row.filter(status=Status.RUNNING).update(cancel_requested=True):
        job.log.create(text=f"{by} asked to cancel.")


@transaction.atomic
def resume(job: Job, *, by: User) -> None:
    """Run the job again from its start; the replies it already has are replayed."""
    resumed = Job.objects.filter(pk=job.pk, status__in=[Status.FAILED, Status.CANCELLED]).update(
        status=Status.QUEUED,
        error="",
        cancel_requested=False,
        superseded=False,
        lapses=0,
        lease_expires_at=new_lease(),
    )
    if resumed:
        job.log.create(text=f"{by} resumed the job.")
        wake_worker(job)


def sweep() -> None:
    """Requeue the jobs whose lease has expired, and only those."""
    expired = Job.objects.filter(status__in=UNDER_WAY, lease_expires_at__lte=timezone.now())
    # A lease held by this very process expires only when the machine has slept.
    for job in expired.exclude(lease_holder__in=list(runner.running_here)):
        with transaction.atomic():
            update = expired.filter(pk=job.pk, status=job.status).update
            if job.cancel_requested:
                update(status=Status.CANCELLED)
            elif job.superseded:
                update(
                    status=Status.CANCELLED, error="Its process died, and a later job took over."
                )
            elif job.status == Status.QUEUED:
                if update(lease_expires_at=new_lease()):
                    wake_worker(job)
            elif job.lapses + 1 >= MAX_LAPSES:
                update(
                    status=Status.FAILED,
                    error=f"Its process died {MAX_LAPSES} times at the same point, perhaps for "
                    "lack of memory. Free some, or choose another model, before resuming.",
                )
            elif update(status=Status.QUEUED, lease_expires_at=new_lease(), lapses=F("lapses") + 1):
                job.log.create(text="Its process died. Resuming from the stored replies.")
                wake_worker(job)
