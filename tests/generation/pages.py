"""Filling in the site's forms without a browser."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse


def upload(client, project, name, content):
    file = SimpleUploadedFile(name, content)
    return client.post(reverse("upload_dataset", args=[project.pk]), {"file": file}, follow=True)


def submit(client, page, **changes):
    """Send a page's form as it stands, apart from the changes."""
    shown = {field.name: field.value() for field in page.context["form"]}
    values = {
        name: value for name, value in shown.items() if value is not None and value is not False
    }
    return client.post(page.request["PATH_INFO"], values | changes, follow=True)


def add_file(client, page, name, content, role, **changes):
    file = SimpleUploadedFile(name, content)
    return submit(client, page, do="add", file=file, new_role=role, **changes)
