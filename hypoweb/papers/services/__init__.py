"""Clients of the literature services. They work on plain values and read no settings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import ParseError

from hypoweb.papers.services import arxiv, europe_pmc, openalex, semantic_scholar
from hypoweb.papers.services.channel import Channel
from hypoweb.papers.services.hits import Hit, Page
from hypoweb.papers.services.transfer import Unavailable

PAGE_SIZE = 100  # the most that all four allow


@dataclass(frozen=True)
class Service:
    name: str
    pages: Callable[[Channel, Sequence[str], int], Iterator[Page]]


SERVICES = {
    "europe_pmc": Service(europe_pmc.NAME, europe_pmc.pages),
    "openalex": Service(openalex.NAME, openalex.pages),
    "semantic_scholar": Service(semantic_scholar.NAME, semantic_scholar.pages),
    "arxiv": Service(arxiv.NAME, arxiv.pages),
}


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]
    total: int  # matches that the service counted
    problem: str = ""  # why the hits are missing or incomplete


def search(service: str, channel: Channel, terms: Sequence[str], limit: int) -> Answer:
    """The first `limit` results. If the service fails part of the way, those so far are kept."""
    hits: list[Hit] = []
    total, problem = 0, ""
    try:
        for page in SERVICES[service].pages(channel, terms, min(limit, PAGE_SIZE)):
            hits += page.hits
            total = max(total, page.total, len(hits))
            if not page.hits or len(hits) >= limit:
                break
    except Unavailable as error:
        problem = str(error)
    except (AttributeError, LookupError, ParseError, TypeError, ValueError):
        problem = f"Its reply was not a list of results. Check {channel.variable('URL')}."
    return Answer(hits[:limit], total, problem)
