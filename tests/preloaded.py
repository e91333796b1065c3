"""What the fork server of `tests.forking` imports. Each fork still reads its own settings."""

import gc
import os
import pkgutil
import sys
from importlib import import_module

import django
from django.conf import settings
from django.db import connections
from django.urls import get_resolver, reverse
from django.utils.functional import empty

LIBRARIES = """
    altair bibtexparser celery.app.base celery.apps.worker cryptography.fernet django.core.mail
    django.core.management django.core.wsgi django.db.migrations.executor django.db.models
    django.forms django.shortcuts django.template.defaulttags django.views.generic filelock
    genai_prices.data gunicorn.app.wsgiapp httpx2 lxml.html markdown_it openai.resources.chat
    openpyxl pandas psycopg pylatexenc.latex2text redis scipy.stats sklearn.feature_extraction.text
    sklearn.linear_model waitress.server yaml
    django.contrib.auth.password_validation django.template.loader docx h11
    httpcore2 openai.types.chat whitenoise.base pytest
"""  # multiprocessing imports the main program again in each fork, and that is pytest.
# Hypoweb imports much of these only when it needs them.
OUR_PACKAGES = """
    generation.method studies.method metaanalysis.method hypoweb.tabular hypoweb.papers.reading
    generation.jobs studies.jobs metaanalysis.jobs
"""


def import_hypoweb():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    get_resolver().check()
    reverse("sign_in")  # which compiles every route
    import_module("hypoweb.backups.schema").released()  # which imports the migrations
    for name in OUR_PACKAGES.split():
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            import_module(module.name)


def forget_the_settings():
    settings._wrapped = empty
    del connections["default"], connections.settings
    connections._settings = None
    del sys.modules["hypoweb.settings"], sys.modules["hypoweb.settings.security"]


gc.set_threshold(20_000)  # as in tests/conftest.py
for name in LIBRARIES.split():
    import_module(name)
import_hypoweb()
forget_the_settings()
gc.freeze()  # Otherwise each fork would search all of this for garbage, and copy its memory.
