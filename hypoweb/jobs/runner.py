"""Claim a job, run it, and record how it ended. Safe to call twice for one job."""

import logging
import uuid

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from hypoweb.errors import HypowebError, InputError
from hypoweb.jobs.models import Job, Status, new_lease
from hypoweb.jobs.reporter import Cancelled, Interrupted, Reporter

logger = logging.getLogger(__name__)

running_here: dict[uuid.UUID, int] = {}  # lease holder -> job


def run(job_id: int) -> HypowebError | None:
    """Returns the error that stopped it, if one did."""
    holder = uuid.uuid4()
    claimed = Job.objects.filter(pk=job_id, status=Status.QUEUED).update(
        status=Status.RUNNING, lease_holder=holder, lease_expires_at=new_lease(), paced_at=None
    )
    if not claimed:
        return None
    running_here[holder] = job_id
    try:
        return _attempt(Reporter(Job.objects.get(pk=job_id), holder))
    finally:
        del running_here[holder]


def run_in_foreground(job: Job) -> None:
    """Run a command's job in this process, and raise unless it finishes."""
    stopped_by = run(job.pk)
    job.refresh_from_db()
    if job.status != Status.FINISHED:
        message = job.error or f"The job did not finish here: it is {job.status}."
        raise (InputError if isinstance(stopped_by, InputError) else HypowebError)(message)


def _attempt(reporter: Reporter) -> HypowebError | None:
    job = reporter.job
    try:
        with reporter.watching():
            import_string(settings.JOB_KINDS[job.kind])(reporter)
    except Interrupted:
        line = "Interrupted. The job goes on when a worker is next running."
        reporter.end(Status.QUEUED, line, lease_expires_at=timezone.now())
    except Cancelled:
        reporter.end(Status.CANCELLED, "Cancelled.")
    except KeyboardInterrupt:
        # Not requeued: the site must not go on spending on a command that its user stopped.
        reporter.end(Status.CANCELLED, "Cancelled with Ctrl-C.")
        raise
    except HypowebError as error:
        reporter.end(Status.FAILED, f"Stopped: {error}", error=str(error))
        return error
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        message = (
            f"Hypoweb met an unexpected {type(error).__name__}; the server's output has the "
            "details. The job can be resumed, and will reuse the replies that it stored."
        )
        reporter.end(Status.FAILED, f"Stopped: {message}", error=message)
    else:
        reporter.finish()
    return None
