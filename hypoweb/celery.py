import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hypoweb.settings")

app = Celery("hypoweb", include=["hypoweb.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
