import json
import random

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from hypoweb.jobs import runner
from tests.model_server import completion


def yields(studies=40, prefix="Paper", seed=0):
    """No-till gains 20% where it is dry, and loses 10% elsewhere."""
    rng, lines = random.Random(seed), ["Study,Treatment mean,Control mean,Climate,Crop"]
    for n in range(studies):
        climate = ("dry", "humid")[n % 2]
        for crop in ("corn", "wheat"):
            ratio = (1.2 if climate == "dry" else 0.9) + rng.gauss(0, 0.05)
            lines.append(f"{prefix} {n},{5000 * ratio:.0f},5000,{climate},{crop}")
    return "\n".join(lines).encode()


def send(client, page, **changes):
    """The page's first form that posts, as a browser would send it."""
    form = lxml.html.fromstring(page.text).xpath("//main//form[@method='post']")[0]
    values = {}
    for name, value in form.form_values():
        values.setdefault(name, []).append(value.removeprefix("\n"))
    return client.post(
        form.get("action") or page.request["PATH_INFO"], values | changes, follow=True
    )


def url(name, table, *more):
    return reverse(name, args=[table.review.project_id, table.review_id, table.pk, *more])


@pytest.fixture
def review(client, project):
    client.post(reverse("review_from_yaml", args=[project.pk]), {"bundled": "no-till"})
    return project.reviews.get()


@pytest.fixture
def edit(client, review):
    address = reverse("edit_review", args=[review.project_id, review.pk])
    return lambda **changes: send(client, client.get(address), **changes)


@pytest.fixture
def upload(client, review):
    def upload(content=None, **changes):
        file = SimpleUploadedFile("yields.csv", content or yields())
        address = reverse("upload_effects", args=[review.project_id, review.pk])
        return send(client, client.post(address, {"file": file}, follow=True), **changes)

    return upload


@pytest.fixture
def search(client, project, endpoint):
    def search(table, **changes):
        page = send(client, client.get(url("searches", table)), **changes)
        return finish(client, page) if page.redirect_chain else page

    return search


def proposal(*conditions):
    return completion(json.dumps({"conditions": conditions, "join": "and"}))


def finish(client, page):
    runner.run(page.context["job"].pk)
    return client.get(page.request["PATH_INFO"])
