import hashlib
import io
import json
import zipfile
from dataclasses import dataclass

import pytest
from django.test import override_settings

from hypoweb.projects.actions import create_project
from hypoweb.projects.models import User
from hypoweb.replication.archive import Package
from hypoweb.replication.packing import pack
from hypoweb.replication.parts import Choices
from metaanalysis.models import Review
from studies.actions.designing import CODES
from studies.models import Participant
from tests.database import empty_the_database
from tests.model_server import ModelServer
from tests.replication import example
from tests.sharing import made_once


def quietly(stage):
    pass


class Files(dict):
    """A package's files by path, to read and to alter."""

    @classmethod
    def unzip(cls, content):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return cls({name: archive.read(name) for name in archive.namelist()})

    @classmethod
    def of(cls, project, **choices):
        out = io.BytesIO()
        pack(project, Choices(**choices), out, by=project.members.first(), progress=quietly)
        return cls.unzip(out.getvalue())

    def zip(self):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, content in self.items():
                archive.writestr(name, content)
        return out.getvalue()

    def open(self):
        return Package(io.BytesIO(self.zip()), "package.zip")

    def rows(self, kind):
        return [json.loads(line) for line in self[f"records/{kind}.jsonl"].splitlines()]

    def with_rows(self, kind, rows):
        lines = "".join(f"{json.dumps(row)}\n" for row in rows)
        return Files(self | {f"records/{kind}.jsonl": lines.encode()})

    def changed(self, kind, change, where=lambda row: True):
        """With the first row that fits updated by `change`, which may be a function of it."""
        rows = self.rows(kind)
        row = next(filter(where, rows))
        row |= change(row) if callable(change) else change
        return self.with_rows(kind, rows)

    def resealed(self):
        others = {name: content for name, content in self.items() if name != "SHA256SUMS"}
        sums = (f"{hashlib.sha256(content).hexdigest()}  {n}\n" for n, content in others.items())
        return Files(others, SHA256SUMS="".join(sums).encode())


@dataclass
class Packed:
    usual: Files
    with_texts: Files
    secrets: list
    sealed: list


@pytest.fixture(scope="session")
def packed(django_db_setup, django_db_blocker, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    with django_db_blocker.unblock():
        return made_once("packed", lambda: pack_everything(folder), tmp_path_factory)


def pack_everything(folder):
    """On a site that is then emptied, and whose model server is then gone."""
    with override_settings(MEDIA_ROOT=folder), ModelServer() as server:
        try:
            owner = User.objects.create_user("first-author", password="a password")
            project = create_project("Everything", owner=owner)
            example.build(project, owner, server)
            ids = Participant.objects.values_list("token", "recruiter_id", "submission_id")
            secrets = [secret for own in ids for secret in own if secret]
            secrets += [owner.username, owner.password, project.endpoints.get().encrypted_key]
            secrets += [example.EXPERT, example.STILL_BLIND]
            for study in project.studies.exclude(state="draft"):
                secrets += [study.token, *(getattr(study.design.recruitment, c) for c in CODES)]
            sealed = Review.objects.get(name="Sealed").sealed
            return Packed(Files.of(project), Files.of(project, full_texts=True), secrets, sealed)
        finally:
            empty_the_database()


@pytest.fixture
def empty_site(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
