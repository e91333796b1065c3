"""One scripted model for both programs, which notes every call. It runs in a process of its own."""

import json
import os
import re
import threading
import time
from pathlib import Path

from benchmarks.beside_hypogenic.tally import Call, tally
from tests.model_server import ModelServer, chance, completion

ACCURACY = 0.65
HYPOTHESES_PER_PROPOSAL = 10
HYPOTHESIS_CHARACTERS = 230
OTHER = {"truthful": "deceptive", "deceptive": "truthful"}


class Mock:
    """Its nth proposal, and a hypothesis's answer on a row, are the same whoever asks and how."""

    def __init__(self, labels, seconds, seed, client_pid):
        self.labels, self.seconds, self.seed, self.client_pid = labels, seconds, seed, client_pid
        self.calls, self.chain, self.proposals = [], 0, {}
        self.lock = threading.Lock()

    def __call__(self, request):
        prompt, form = request.prompt, request.body.get("response_format")
        rows = [int(number) for number in re.findall(r"\[#(\d+)\]", prompt)]
        hypotheses = re.findall(r"Sign (\d+) ", prompt)
        call = Call(
            prompt=prompt,
            schema=json.dumps(form["json_schema"]["schema"]) if form else "",
            rows=rows,
            proposes=not hypotheses,
            at=time.monotonic(),
            cpu_seconds=cpu_seconds(self.client_pid),
            chain=self.chain + 1,
        )
        self.calls.append(call)
        fields = request.fields if form else None
        text = self.judge(rows[0], hypotheses, fields) if hypotheses else self.propose(call, fields)
        time.sleep(max(0, call.at + self.seconds - time.monotonic()))
        with self.lock:
            self.chain = max(self.chain, call.chain)
        usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(text) // 4}
        return completion(text, usage=usage)

    def propose(self, call, fields):
        first = HYPOTHESES_PER_PROPOSAL * self.proposals.setdefault(
            call.prompt, len(self.proposals)
        )
        texts = [
            f"Sign {first + n} {'marks a review as made up or true, ' * 7}"[:HYPOTHESIS_CHARACTERS]
            for n in range(HYPOTHESES_PER_PROPOSAL)
        ]
        if fields:
            return json.dumps({"hypotheses": texts})
        return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))

    def judge(self, row, hypotheses, fields):
        def label(hypothesis):
            truth = self.labels[row]
            return truth if chance(self.seed, row, hypothesis) < ACCURACY else OTHER[truth]

        if fields and "labels" in fields:
            return json.dumps({"labels": list(map(label, hypotheses))})
        answer = label(hypotheses[0] if len(hypotheses) == 1 else "the whole bank")
        if not fields:
            return f"Final answer: {answer}"
        return json.dumps(dict.fromkeys(fields, "The first sign decides.") | {"label": answer})


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def serve(pipe, labels, seconds, seed):
    """Tell the address and learn the client's process. Once told how it ended, tell the counts."""
    server = ModelServer()
    pipe.send(server.url)
    server.override = mock = Mock(labels, seconds, seed, client_pid=pipe.recv())
    with server:
        span = pipe.recv()
    pipe.send(tally(mock.calls, span))
