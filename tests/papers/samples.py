"""Small made-up papers, and ways to put them through the site."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from hypoweb.jobs import runner

TITLE = "Signs of stress in forum posts"
DOI = "10.1234/stress.1"
BODY = "Writers under stress use the first person more often than other writers do. " * 12


def jats(title=TITLE, doi=DOI, body=BODY):
    number = f'<article-id pub-id-type="doi">{doi}</article-id>' if doi else ""
    return (
        f'<?xml version="1.0"?><article><front><article-meta>{number}'
        f"<title-group><article-title>{title}</article-title></title-group>"
        "<abstract><p>We counted pronouns.</p></abstract></article-meta></front>"
        f"<body><sec><title>Results</title><p>{body}</p></sec></body></article>"
    ).encode()


def s2orc(title=TITLE):
    parse = {"body_text": [{"section": "Findings", "text": BODY}]}
    return json.dumps({"title": title, "authors": [], "abstract": "", "pdf_parse": parse}).encode()


def ris(title=TITLE, **tags):
    lines = {"TY": "JOUR", "TI": title, **tags, "ER": ""}
    return "".join(f"{tag}  - {value}\n" for tag, value in lines.items()).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def send_files(client, project, files):
    chosen = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post(reverse("upload_papers", args=[project.pk]), {"files": chosen})


def finish(client, project, response):
    """Run the job that a form started, and open the page that it led to."""
    runner.run(project.jobs.first().pk)
    return client.get(response.url)


def verdicts(page):
    return [(outcome.name, outcome.verdict) for outcome in page.context["page"]]
