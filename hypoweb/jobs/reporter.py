"""A running job's link to its row: lease, progress, log, and the signal to stop."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from hypoweb.cli import one_line
from hypoweb.jobs.models import Job, Status, new_lease

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
SAVE_SECONDS = 0.5
ECHO_SECONDS = 5.0

shutting_down = threading.Event()


class Cancelled(Exception):
    """Someone asked for the job to stop."""


class Interrupted(Exception):
    """This process is ending, or no longer holds the job. Another attempt will carry on."""


class Reporter:
    def __init__(self, job: Job, holder: uuid.UUID) -> None:
        self.job = job
        self._holder = holder
        self._cancelled = self._lost = False
        self._started = time.monotonic()
        self._saved = self._echoed = 0.0

    def check(self) -> None:
        """Raise if the job should stop. Cheap enough to call between any two steps."""
        if self._lost or shutting_down.is_set():
            raise Interrupted
        if self._cancelled:
            raise Cancelled

    def log(self, text: str) -> None:
        self.job.log.create(text=text)
        logger.info("%s", one_line(text))

    def progress(self, stage: str, share: float | None = None, *, at_once: bool = False) -> None:
        """Say what the job is doing and, if known, what share of it is done."""
        now = time.monotonic()
        if not at_once and now - self._saved < SAVE_SECONDS:
            return
        self._saved = now
        if share is not None and share > self.job.progress:
            self.job.progress, self.job.lapses = share, 0
        self.row().update(stage=stage, progress=self.job.progress, lapses=self.job.lapses)
        if now - self._echoed >= ECHO_SECONDS:
            self._echoed = now
            logger.info("[%3.0f%%] %s", 100 * self.job.progress, one_line(stage))

    def start_pacing(self) -> None:
        """Measure the speed behind "time left" from now on."""
        self.row().update(paced_at=timezone.now(), paced_from=self.job.progress)

    @property
    def worked_seconds(self) -> float:
        return self.job.worked_seconds + time.monotonic() - self._started

    def row(self) -> QuerySet[Job]:
        """The job's row for as long as this attempt holds it, and nothing afterwards."""
        return Job.objects.filter(pk=self.job.pk, status=Status.RUNNING, lease_holder=self._holder)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction for results, which an attempt that lost its lease cannot enter."""
        with transaction.atomic():
            if not self._renew():
                raise Interrupted
            yield

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Keep the lease and watch for cancellation from a thread, however long a step takes."""
        done = threading.Event()
        thread = threading.Thread(target=self._watch, args=[done], daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _renew(self) -> bool:
        renewed = self.row().update(
            lease_expires_at=new_lease(), worked_seconds=self.worked_seconds
        )
        return bool(renewed)

    def _watch(self, done: threading.Event) -> None:
        renewed = time.monotonic()
        while not done.wait(WATCH_SECONDS):
            try:
                requested = self.row().values_list("cancel_requested", flat=True).first()
                self._lost, self._cancelled = requested is None, bool(requested)
                if time.monotonic() - renewed > settings.JOB_LEASE_SECONDS / 5:
                    self._renew()
                    renewed = time.monotonic()
            except DatabaseError as error:
                logger.warning("Job %s could not renew its lease: %s", self.job.pk, error)
                connection.close()
        connection.close()
