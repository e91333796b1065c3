"""The real server, killed while a crowd is answering."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import httpx2

from tests.processes import wait_for
from tests.studies.bots import Bot, prolific
from tests.studies.designs import launched, utility
from tests.studies.taking_part.sites import copy_database_to

PEOPLE, AT_ONCE = 200, 25
STORED = """select recruiter_id, a.position, value from studies_answer a
    join studies_participant p on p.id = participant_id"""


class Line(httpx2.HTTPTransport):
    """Sends a request again once the server is back, as a person would, and on its new port."""

    def __init__(self):
        super().__init__(verify=False, limits=httpx2.Limits(max_keepalive_connections=0))
        self.up, self.port, self.broken = threading.Event(), None, 0

    def connect(self, site):
        self.port = httpx2.URL(site.address).port
        self.up.set()

    def handle_request(self, request):
        while self.up.wait(120):
            port = self.port
            request.url = request.url.copy_with(port=port)
            try:
                response = super().handle_request(request)
                response.read()
                return response
            except httpx2.TransportError:
                assert port != self.port or not self.up.is_set()
                self.broken += 1
        raise AssertionError("The server never came back.")


def test_200_people_send_every_form_twice_and_the_server_is_killed_halfway(project, hypoweb):
    design = utility(participants=PEOPLE, items_each=2, rules={"attention_checks": 0})
    study, line, acknowledged = launched(project, design), Line(), {}
    copy_database_to(hypoweb)

    def take_part(number):
        ids = prolific(number)
        browser = httpx2.Client(transport=line, follow_redirects=True, timeout=120)
        link = f"http://127.0.0.1{study.entry_path}?{urlencode(ids)}"
        bot = Bot(link, browser=browser, seed=number).open()
        while bot.page.forms:
            url, fields = bot.fill()
            twin = twins.submit(browser.post, url, data=fields, follow_redirects=False)
            bot.send((url, fields)).response.raise_for_status()
            if "page" in fields:
                page = ids["PROLIFIC_PID"], int(fields["page"][0])
                assert acknowledged.setdefault(page, fields) is fields, "A page came twice."
            assert twin.result().status_code == 302 and "not stored" not in bot.text
        return bot.text

    with ThreadPoolExecutor(AT_ONCE) as twins, ThreadPoolExecutor(AT_ONCE) as crowd:
        with hypoweb.serving() as site:
            line.connect(site)
            endings = crowd.map(take_part, range(PEOPLE))
            wait_for(lambda: len(acknowledged) >= 350, seconds=300)
            line.up.clear()
        log = site.log.read_text()
        assert set(acknowledged.copy()) <= {row[:2] for row in hypoweb.query(STORED)}
        with hypoweb.serving() as site:
            line.connect(site)
            assert all("C1ABC" in ending for ending in endings)

    stored = hypoweb.query(STORED)
    assert line.broken and len(stored) == len(acknowledged) == 700
    for person, position, value in stored:
        sent, value = acknowledged[person, position], json.loads(value)
        if "label" in sent:
            assert value["label"] == design.labels[int(sent["label"][0])]
            assert value.get("used", []) == [int(n) for n in sent.get("used", [])]
        elif position:
            assert value["helpfulness"] == int(sent["helpfulness"][0]) + 1
    arms = "select arm, progress, count(*) from studies_participant group by 1, 2"
    assert hypoweb.query(arms) == [(0, "finished", 100), (1, "finished", 100)]
    for output in (log, site.log.read_text()):
        assert output.endswith("Press Ctrl-C to stop.\n")
