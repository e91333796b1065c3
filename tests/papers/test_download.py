"""The guard on full-text links. The resolver and the network are stubs, or a loopback mock."""

import httpx2
import pytest

from hypoweb.papers.services import download, transfer
from hypoweb.papers.services.transfer import Unavailable

PDF = b"%PDF-1.7 and so on"
PUBLIC, ALSO_PUBLIC, PRIVATE = "93.184.216.34", "2606:2800:220:1::1", "10.1.2.3"


class Network:
    def __init__(self):
        self.names = {"journal.invalid": [PUBLIC], "inside.invalid": [PRIVATE]}
        self.reply = lambda request: httpx2.Response(200, content=PDF)
        self.sent = []

    def handle(self, request):
        self.sent.append(request)
        return self.reply(request)


@pytest.fixture
def network(monkeypatch):
    network = Network()
    monkeypatch.setattr(download, "resolve", lambda host: network.names[host])
    monkeypatch.setattr(download, "connect", lambda: httpx2.MockTransport(network.handle))
    return network


def fetch(link="https://journal.invalid/a.pdf"):
    return download.download_pdf(link, 10**6)


def redirect(to, **headers):
    return httpx2.Response(302, headers={"Location": to, **headers})


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", PRIVATE, "172.16.0.9", "192.168.7.7", "169.254.7.7"),
        *("100.64.0.9", "224.0.0.9", "::1", "fe80::9", "fd12::9", "fec0::9", "ff0e::9"),
        *(f"::ffff:{PRIVATE}", f"64:ff9b::{PRIVATE}", "2002:a01:203::9"),
    ],
)
def test_nothing_is_sent_to_an_address_that_is_not_public(network, address):
    network.names["journal.invalid"] = [address]

    with pytest.raises(Unavailable, match="not public"):
        fetch()
    assert network.sent == []


def test_the_checked_address_is_the_one_connected_to(network):
    network.names["journal.invalid"] = [PRIVATE, PUBLIC]

    assert fetch() == PDF
    [request] = network.sent
    assert str(request.url) == f"https://{PUBLIC}/a.pdf"
    assert request.headers["Host"] == request.extensions["sni_hostname"] == "journal.invalid"


def test_the_next_address_is_tried_when_one_is_unreachable(network):
    def reply(request):
        if request.url.host == ALSO_PUBLIC:
            raise httpx2.ConnectError("No route")
        return httpx2.Response(200, content=PDF)

    network.names["journal.invalid"], network.reply = [ALSO_PUBLIC, PUBLIC], reply

    assert fetch() == PDF
    assert [request.url.host for request in network.sent] == [ALSO_PUBLIC, PUBLIC]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("http://inside.invalid/", "not public"),
        ("ftp://journal.invalid/a.pdf", "not a web address"),
        ("http://journal.invalid:99999/", "not a web address"),
    ],
)
def test_a_redirect_is_checked_like_the_link(network, target, words):
    network.reply = lambda request: redirect(target)

    with pytest.raises(Unavailable, match=words):
        fetch()
    assert len(network.sent) == 1


def test_a_name_that_turns_private_between_redirects_is_refused(network):
    def reply(request):
        network.names["journal.invalid"] = [PRIVATE]
        return redirect("/b.pdf")

    network.reply = reply

    with pytest.raises(Unavailable, match="not public"):
        fetch()
    assert len(network.sent) == 1


def test_a_redirect_keeps_the_name_and_its_cookie(network):
    replies = [redirect("/b.pdf", **{"Set-Cookie": "seen=1"}), httpx2.Response(200, content=PDF)]
    network.reply = lambda request: replies.pop(0)

    assert fetch() == PDF
    assert network.sent[1].headers["Host"] == "journal.invalid"
    assert network.sent[1].headers["Cookie"] == "seen=1"


def time_out(request):
    raise httpx2.ReadTimeout("Silence")


def endless(request):
    return httpx2.Response(200, content=iter(lambda: PDF * 1000, None))


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda request: redirect("/a.pdf"), "without end"),
        (lambda request: httpx2.Response(403), "HTTP 403"),
        (lambda request: httpx2.Response(200, html="<p>Accept cookies</p>"), "other than a PDF"),
        (lambda request: httpx2.Response(200, headers={"Content-Length": "9999999"}), "1 MB"),
        (endless, "1 MB"),
        (time_out, "in time"),
    ],
)
def test_a_bad_download_names_its_cause(network, reply, words):
    network.reply = reply

    with pytest.raises(Unavailable, match=words):
        fetch()


def test_a_trickle_meets_the_deadline(network, monkeypatch):
    monkeypatch.setattr(transfer, "TRANSFER_SECONDS", -1)
    network.reply = endless

    with pytest.raises(Unavailable, match="seconds to send"):
        fetch()


def test_the_real_transport_refuses_the_loopback_mock(literature):
    with pytest.raises(Unavailable, match="not public"):
        fetch(f"{literature.url}/files/a.pdf")
    assert literature.received == []


def test_the_real_transport_does_not_look_a_name_up_again(literature, monkeypatch):
    monkeypatch.setattr(download, "resolve", lambda host: ["127.0.0.1"])
    monkeypatch.setattr(download, "is_public", lambda address: True)
    literature.files["/files/a.pdf"] = PDF
    host = f"journal.invalid:{literature.server_port}"

    assert fetch(f"http://{host}/files/a.pdf") == PDF
    assert literature.received[0].headers["Host"] == host
