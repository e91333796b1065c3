import gc
import os
import re
import shutil
from pathlib import Path

import pytest
from _pytest import runner
from django.db import connection
from django.test import Client

from hypoweb.llm import keys
from hypoweb.llm.defaults import DEMO_MODEL
from hypoweb.llm.embedded import weights
from hypoweb.llm.presets import PRESETS
from hypoweb.projects import actions
from hypoweb.projects.models import User
from tests.deep_stack import call_with_room
from tests.lab.choosing import suits_postgresql, suits_sqlite
from tests.lab.servers import Postgres, Redis
from tests.model_server import ModelServer
from tests.processes import Hypoweb, Programs
from tests.sharing import made_once

pytest_plugins = ["tests.database"]

API_KEY = "sk-test-0123456789abcdefghij"
# These start first, so that no core is left idle while one of them ends.
LONGEST = re.compile(r"tests/browser/|test_(embedded_model|real_server|deployment|growth)\.py")


def pytest_addoption(parser):
    purpose = "on PostgreSQL, also run the tests that tests/lab/choosing.py leaves to SQLite"
    parser.addoption("--repeat-all", action="store_true", help=purpose)


def pytest_configure():
    Programs.forking = True
    gc.set_threshold(20_000)  # At the usual 700, collecting garbage takes a tenth of the time.


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_protocol(item, nextitem):
    return call_with_room(runner.pytest_runtest_protocol, item, nextitem)


def pytest_collection_modifyitems(config, items):
    """With `--ds tests.lab.settings`, what PostgreSQL could change. Without, all but the lab."""
    chosen = suits_postgresql if connection.vendor == "postgresql" else suits_sqlite
    config.hook.pytest_deselected(items=[item for item in items if not chosen(item)])
    items[:] = sorted(filter(chosen, items), key=lambda item: not LONGEST.search(item.nodeid))


def skip(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def without_the_demo_model(monkeypatch):
    """A test that forgets to make an endpoint would otherwise download 3.4 GB and run it."""
    download = weights._download

    def any_other(model, report):
        assert model != DEMO_MODEL, "This test needs the `endpoint` fixture."
        return download(model, report)

    monkeypatch.setattr(weights, "_download", any_other)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        skip("The public datasets are not in a folder `shared` beside the checkout.")
    return folder


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Migrated once for all the homes of `hypoweb`. A bare `Hypoweb` starts from nothing."""

    def migrate():
        site = Hypoweb(tmp_path_factory.mktemp("empty"))
        assert site.run("upgrade").returncode == 0
        site.query("VACUUM")  # which leaves all of it in the one file
        return site.home / "hypoweb.sqlite3"

    return made_once("empty-database", migrate, tmp_path_factory)


@pytest.fixture
def hypoweb(tmp_path, model_server, empty_database):
    (tmp_path / "home").mkdir(mode=0o700)
    shutil.copy(empty_database, tmp_path / "home")
    return Hypoweb(
        tmp_path,
        OPENAI_BASE_URL=model_server.url,
        OPENAI_API_KEY=API_KEY,
        HYPOWEB_MODEL="scripted",
        HYPOWEB_LEASE_SECONDS="3",
    )


@pytest.fixture(scope="session")
def postgres():
    """A real server on loopback. `new_database()` gives the address of an empty database."""
    if not Postgres.installed():
        skip("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    if not Redis.installed():
        skip("Redis is not installed. On Debian: apt-get install redis-server")
    with Redis() as server:
        yield server


@pytest.fixture
def owner(transactional_db):
    return User.objects.create_user("owner")


@pytest.fixture
def project(owner, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return actions.create_project("Pilot", owner=owner)


@pytest.fixture
def signed_in():
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def client(project, owner, signed_in):
    return signed_in(owner)


@pytest.fixture
def make_endpoint(project, model_server):
    def make(preset="other", **fields):
        usual = {"name": "Scripted", "model": "scripted", "base_url": model_server.url}
        usual |= {"encrypted_key": keys.encrypt(API_KEY), "project": project}
        return project.endpoints.model.objects.create(
            preset=preset, **PRESETS[preset].settings() | usual | fields
        )

    return make


@pytest.fixture
def endpoint(make_endpoint):
    return make_endpoint()
