"""The four literature services on loopback, each with the traps of its real contract."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from tests.model_server import Response

SERVICES = ("europe_pmc", "openalex", "semantic_scholar", "arxiv")


@dataclass
class Work:
    title: str | None
    doi: str | None = None
    abstract: str | None = None
    year: int | None = None
    authors: tuple = ()
    pdf: str | None = None
    pmcid: str | None = None


@dataclass
class Received:
    service: str
    path: str
    query: dict
    headers: object = field(repr=False)


def present(**fields):
    return {name: value for name, value in fields.items() if value is not None}


def europe_pmc(works, query):
    """Leaves out what it lacks, and repeats the cursor after the last page."""
    cursor = query["cursorMark"]
    start = 0 if cursor == "*" else int(cursor.removeprefix("AoE+/="))
    page = works[start : start + int(query.get("pageSize", 25))]
    results = [
        present(
            id=str(start + n),
            source="MED",
            title=work.title and f"{work.title}.",
            doi=work.doi,
            pubYear=work.year and str(work.year),
            authorString=", ".join(work.authors) + "." if work.authors else None,
            abstractText=work.abstract if query.get("resultType") == "core" else None,
            pmcid=work.pmcid,
            isOpenAccess="Y" if work.pmcid else "N",
            fullTextUrlList={
                "fullTextUrl": [
                    {"documentStyle": "pdf", "availabilityCode": code, "url": url}
                    for code, url in [("S", "https://shop.invalid/a.pdf"), ("OA", work.pdf)]
                    if url
                ]
            },
        )
        for n, work in enumerate(page)
    ]
    following = f"AoE+/={start + len(page)}" if start + len(page) < len(works) else cursor
    body = {"hitCount": len(works), "nextCursorMark": following, "resultList": {"result": results}}
    return Response(200, body)


def inverted(text):
    """Words in alphabetical order, at positions with gaps."""
    words = text.split()
    return {w: [2 * n for n, other in enumerate(words) if other == w] for w in sorted(words)}


def openalex(works, query):
    size = int(query.get("per_page", 25))
    if size > 100:
        return Response(400, {"error": "per_page is at most 100"})
    start = (int(query.get("page", 1)) - 1) * size
    results = [
        {
            "id": f"https://openalex.invalid/W{start + n}",
            "title": work.title,
            "doi": work.doi and f"https://doi.org/{work.doi.upper()}",
            "publication_year": work.year,
            "authorships": [{"author": {"display_name": name}} for name in work.authors],
            "abstract_inverted_index": work.abstract and inverted(work.abstract),
            "primary_location": None,
            "best_oa_location": work.pdf and {"pdf_url": work.pdf},
        }
        for n, work in enumerate(works[start : start + size])
    ]
    return Response(200, {"meta": {"count": len(works)}, "results": results})


def semantic_scholar(works, query):
    start, size = int(query.get("offset", 0)), int(query.get("limit", 10))
    if size > 100:
        return Response(400, {"error": "limit is at most 100"})
    data = [
        {
            "title": work.title,
            "externalIds": work.doi and {"DOI": work.doi},
            "year": work.year,
            "authors": [{"name": name} for name in work.authors],
            "abstract": work.abstract,
            "url": None,
            "openAccessPdf": {"url": work.pdf or ""},
        }
        for work in works[start : start + size]
    ]
    following = start + size if start + size < len(works) else None
    return Response(200, present(total=len(works), offset=start, next=following, data=data or None))


def feed(total, entries=""):
    return Response(
        200,
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>",
    )


def arxiv(works, query):
    """Wraps its titles across lines."""
    start = int(query["start"])
    entries = ""
    for work in works[start : start + int(query["max_results"])]:
        title = escape(work.title or "").replace(" ", "\n  ", 1)
        entries += f"<entry><id>http://arxiv.invalid/abs/1</id><title>{title}</title>"
        entries += f"<summary> {escape(work.abstract or '')}\n</summary>"
        entries += f"<published>{work.year}-07-22T00:00:00Z</published>" if work.year else ""
        entries += "".join(f"<author><name>{name}</name></author>" for name in work.authors)
        entries += f"<arxiv:doi>{work.doi}</arxiv:doi>" if work.doi else ""
        entries += '<link href="http://arxiv.invalid/abs/1" rel="alternate"/>'
        entries += f'<link title="pdf" href="{work.pdf}"/></entry>' if work.pdf else "</entry>"
    return feed(len(works), entries)


SEARCHES = {
    "/europe_pmc/search": europe_pmc,
    "/openalex/works": openalex,
    "/semantic_scholar/paper/search": semantic_scholar,
    "/arxiv/query": arxiv,
}


class LiteratureServer(ThreadingHTTPServer):
    """Fill `works` and `files`. `override` may return a Response in place of the usual one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.urls = {service: f"{self.url}/{service}" for service in SERVICES}
        self.works = {service: [] for service in SERVICES}
        self.files = {}  # path -> bytes
        self.override = lambda request: None
        self.received = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def respond(self, request):
        if request.path in SEARCHES:
            return SEARCHES[request.path](self.works[request.service], request.query)
        if request.path in self.files:
            return Response(200, self.files[request.path])
        return Response(404, "")

    def handle_error(self, request, client_address):
        """Clients hang up on files that are too large."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        request = Received(url.path.split("/")[1], url.path, query, self.headers)
        self.server.received.append(request)
        response = self.server.override(request) or self.server.respond(request)
        body = json.dumps(response.body) if isinstance(response.body, dict) else response.body
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *arguments):
        pass
