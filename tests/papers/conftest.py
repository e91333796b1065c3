import socket

import pytest

from tests.papers.literature_server import SERVICES, LiteratureServer


@pytest.fixture(autouse=True)
def no_real_service(settings, monkeypatch):
    """No test here knows the real addresses, or can reach any host but its own mocks."""
    settings.LITERATURE_URLS = dict.fromkeys(SERVICES, "")
    settings.LITERATURE_SPACING_SECONDS = {}
    settings.LITERATURE_FIRST_RETRY_SECONDS = 0
    monkeypatch.setenv("no_proxy", "*")
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"A test tried to reach {host}.")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def literature(no_real_service, settings):
    with LiteratureServer() as server:
        settings.LITERATURE_URLS = server.urls
        yield server
