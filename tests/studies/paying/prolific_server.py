"""Prolific's API on loopback, with the traps of the real one."""

import json
import threading
from collections import defaultdict
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import sqrt
from urllib.parse import parse_qsl, urlsplit

TOKEN, PROJECT, WORKSPACE, STUDY = "token-0123456789", "c" * 24, "d" * 24, "e" * 24
REQUIRED = {"name", "description", "external_study_url", "prolific_id_option", "reward"}
REQUIRED |= {"total_available_places", "estimated_completion_time"}
HANG_UP = (0, None)


class ProlificServer(ThreadingHTTPServer):
    """`before` may answer in its place, and `after` may replace an answer that took effect."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v1"
        self.currency, self.cents_a_unit, self.links = "USD", 100, True
        self.study = {"id": STUDY, "reward": 200, "total_available_places": 4, "project": PROJECT}
        self.submissions, self.batches, self.paid = {}, {}, defaultdict(list)
        self.calls = []
        self.before = self.after = lambda method, path: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def submit(self, ids, status="AWAITING REVIEW"):
        row = {"id": ids["SESSION_ID"], "participant_id": ids["PROLIFIC_PID"], "status": status}
        self.submissions[row["id"]] = row

    @property
    def pay_calls(self):
        return sum(path.endswith("/pay/") for _, path in self.calls)

    def answer(self, method, path, query, body):
        match method, path.removeprefix("/api/v1/").split("/"):
            case "GET", ["projects", project, ""] if project == PROJECT:
                return 200, {"id": PROJECT, "workspace": WORKSPACE}
            case "GET", ["workspaces", workspace, "balance", ""] if workspace == WORKSPACE:
                return 200, {"currency_code": self.currency}
            case "POST", ["studies", ""]:
                minutes = body["estimated_completion_time"]
                least = 2 + 2 * minutes + 2 * sqrt(minutes)
                if REQUIRED - body.keys() or body["maximum_allowed_time"] < least:
                    return refusal(400, {"maximum_allowed_time": ["Too short."]})
                self.study = body | {"id": STUDY}
                return 201, self.study
            case "GET" | "PATCH", ["studies", study, ""] if study == STUDY:
                self.study |= body or {}
                return 200, self.study
            case "GET", ["submissions", ""] if query["study"] == STUDY:
                return self.page(int(query.get("page", 1)), int(query.get("page_size", 20)))
            case "POST", ["submissions", "bonus-payments", ""]:
                return self.set_up_bonuses(body["csv_bonuses"])
            case "GET", ["submissions", one, ""] if one in self.submissions:
                return 200, {"id": one, "bonus_payments": self.paid.get(one, [])}
            case "POST", ["submissions", one, "transition", ""]:
                if self.submissions[one]["status"] not in ("AWAITING REVIEW", "APPROVED"):
                    return refusal(400, f"{one} cannot be approved.")
                self.submissions[one]["status"] = "APPROVED"
                return 200, {"id": one}
            case "POST", ["bulk-bonus-payments", batch, "pay", ""]:
                for submission, cents in self.batches[batch]:  # again, each time that it is asked
                    self.paid[submission].append(cents)
                return 202, "The request has been accepted."
        return refusal(404, "Not found.")

    def page(self, number, size):
        rows = list(self.submissions.values())
        if number > 1 and (number - 1) * size >= len(rows):
            return refusal(404, "Invalid page.")
        following = "https://elsewhere.invalid/" if number * size < len(rows) else None
        links = {"_links": {"next": {"href": following}}} if self.links else {}
        return 200, {"results": rows[(number - 1) * size : number * size], **links}

    def set_up_bonuses(self, lines):
        """The amounts are in whole units, and the reply's are in cents."""
        batch = []
        for who, amount in (line.split(",") for line in lines.split("\n")):
            if who not in self.submissions or Decimal(amount) <= 0:
                return refusal(400, [f"{who} did not take part."])
            batch.append((who, int(Decimal(amount) * self.cents_a_unit)))
        name, amount = f"batch-{len(self.batches)}", sum(cents for _, cents in batch)
        self.batches[name] = batch
        return 201, {"id": name, "amount": amount, "total_amount": amount + amount // 3}


def refusal(status, detail):
    return status, {"error": {"status": status, "title": "Refused", "detail": detail}}


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        server, address = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        call = self.command, address.path
        server.calls.append(call)
        if self.headers["Authorization"] != f"Token {TOKEN}":
            answer = refusal(401, f"{self.headers['Authorization']} is not valid.")
        elif not (answer := server.before(*call)):
            answer = server.answer(*call, dict(parse_qsl(address.query)), body)
            answer = server.after(*call) or answer
        if answer != HANG_UP:
            content = json.dumps(answer[1]).encode()
            self.send_response(answer[0])
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = handle_any  # noqa: N815

    def log_message(self, *arguments):
        pass
