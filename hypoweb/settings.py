"""One set of settings for every size. docs/configuration.md lists the variables."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url

from hypoweb.home import open_home, stored_secret

BASE_DIR = Path(__file__).resolve().parent.parent
HOME = open_home()

SECRET_KEY = os.environ.get("HYPOWEB_SECRET_KEY") or stored_secret(HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
USUAL_PORT = 8000
# Where a proxy or a tunnel makes the site public.
SITE_URL = os.environ.get("HYPOWEB_SITE_URL", "").strip().rstrip("/")
if SITE_URL:
    SITE_URL = SITE_URL if "://" in SITE_URL else f"https://{SITE_URL}"
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "hypoweb",
    "hypoweb.projects",
    "hypoweb.jobs",
    "hypoweb.llm",
    "hypoweb.papers",
    "generation",
    "studies",
    "metaanalysis",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "hypoweb.projects.access.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "hypoweb.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "hypoweb.templatetags.figures",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hypoweb.projects.access.membership_context",
            ],
        },
    }
]
FORM_RENDERER = "hypoweb.forms.Renderer"

if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config()}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(HOME / "hypoweb.sqlite3"),
            "OPTIONS": {
                # FULL because stored replies are paid for; IMMEDIATE so that writers queue
                # instead of failing when a read turns into a write.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = 600  # connecting takes as long as storing an answer
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "projects.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore ports, so the default names would clash with any other Django site on loopback.
SESSION_COOKIE_NAME = "hypoweb_session"
CSRF_COOKIE_NAME = "hypoweb_csrf"

TIME_ZONE = "UTC"
USE_I18N = False
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "files"  # Never served directly: views check membership first.
# Above the forms' own limits, whose refusals say what to do.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

CELERY_BROKER_URL = os.environ.get("REDIS_URL") or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if os.environ.get("REDIS_URL") else {"polling_interval": 0.1}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

# Job rows store the name, so a function can move without stranding them.
JOB_KINDS = {
    "connection-test": "hypoweb.llm.connection.check_connection",
    "generation": "generation.running.execute",
    "bank-check": "generation.checking.execute",
    "counterparts": "generation.building.execute",
    "paper-batch": "hypoweb.papers.batches.execute",
    "paper-search": "hypoweb.papers.searches.execute",
    "discovery": "metaanalysis.discovering.execute",
    "prolific": "studies.prolific.running.execute",
}
JOB_LEASE_SECONDS = float(os.environ.get("HYPOWEB_LEASE_SECONDS") or 20)
JOB_THREADS = 8

LLM_FIRST_RETRY_SECONDS = 0.5
LLM_RATE_LIMIT_PATIENCE_SECONDS = 600.0

LITERATURE_URLS = {
    service: os.environ.get(f"HYPOWEB_{service.upper()}_URL") or default
    for service, default in {
        "europe_pmc": "https://www.ebi.ac.uk/europepmc/webservices/rest",
        "openalex": "https://api.openalex.org",
        "semantic_scholar": "https://api.semanticscholar.org/graph/v1",
        "arxiv": "https://export.arxiv.org/api",
    }.items()
}
LITERATURE_KEYS = {
    service: os.environ.get(f"HYPOWEB_{service.upper()}_KEY", "").strip()
    for service in ("openalex", "semantic_scholar")
}
LITERATURE_SPACING_SECONDS = {"arxiv": 3.0, "semantic_scholar": 1.0}
LITERATURE_FIRST_RETRY_SECONDS = 1.0

PROLIFIC_API_URL = os.environ.get("HYPOWEB_PROLIFIC_URL") or "https://api.prolific.com/api/v1"
PROLIFIC_RETURN_URL = (
    os.environ.get("HYPOWEB_PROLIFIC_RETURN_URL") or "https://app.prolific.com/submissions/complete"
)
PROLIFIC_TIMEOUT_SECONDS = 60.0
PROLIFIC_FIRST_RETRY_SECONDS = 1.0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "hypoweb": {"level": "INFO"},
        "generation": {"level": "INFO"},
        "studies": {"level": "INFO"},
        # Their warnings repeat the path, which for a sign-in or invitation link is a secret.
        "django.security.csrf": {"level": "ERROR"},
        "django.request": {"level": "ERROR"},
        # Its notes repeat each address, and OpenAlex takes its key in the address.
        "httpx2": {"level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}
