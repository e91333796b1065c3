from django.db import connection

from hypoweb.celery import app
from hypoweb.jobs import runner


@app.task(name="hypoweb.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    try:
        runner.run(job_id)
    finally:
        connection.close()
