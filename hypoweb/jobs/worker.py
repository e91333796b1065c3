"""A Celery worker and the sweep, in threads of the serving process."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection

from hypoweb.celery import app
from hypoweb.jobs import actions, runner
from hypoweb.jobs.reporter import shutting_down

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0
GRACE_SECONDS = 5.0


@contextmanager
def background_worker() -> Iterator[None]:
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=settings.JOB_THREADS,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    threading.Thread(target=_keep_sweeping, name="sweep", daemon=True).start()
    try:
        yield
    finally:
        # Jobs store the replies that are on their way, then give their leases back.
        shutting_down.set()
        deadline = time.monotonic() + GRACE_SECONDS
        while runner.running_here and time.monotonic() < deadline:
            time.sleep(0.05)


def _keep_sweeping() -> None:
    while not shutting_down.is_set():
        try:
            actions.sweep()
        except DatabaseError as error:
            logger.warning("The sweep could not reach the database: %s", error)
            connection.close()
        shutting_down.wait(SWEEP_SECONDS)
