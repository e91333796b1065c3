"""The product's settings, in a throw-away home and deaf to the developer's own variables."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    ours = name.startswith(("HYPOWEB_", "OPENAI_")) or name in ("DATABASE_URL", "REDIS_URL")
    if ours and name != "HYPOWEB_BROWSER":
        del os.environ[name]
# The workers already fill the cores, and more threads would only spin while they wait.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
os.environ["HYPOWEB_HOME"] = tempfile.mkdtemp(prefix="hypoweb-tests-")
atexit.register(shutil.rmtree, os.environ["HYPOWEB_HOME"], ignore_errors=True)

from hypoweb.settings import *  # noqa: E402, F403
from hypoweb.settings import DATABASES, HOME  # noqa: E402

# A file, so that a job's watching thread shares it.
DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
WHITENOISE_AUTOREFRESH = True  # Otherwise every test's client first lists all static files.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LLM_FIRST_RETRY_SECONDS = PROLIFIC_FIRST_RETRY_SECONDS = 0.001
PROLIFIC_API_URL = ""  # so that a test reaches only a mock that it has set up
