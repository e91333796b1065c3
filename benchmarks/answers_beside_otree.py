"""Answers per server CPU second: Hypoweb, then oTree 6, on one utility study.

    python -m venv /tmp/otree && /tmp/otree/bin/pip install otree==6.0.15
    python -m benchmarks.answers_beside_otree /tmp/otree/bin/otree

An answer is the POST of an item's page and the GET of the next. Both servers are on loopback, in
production mode, on SQLite, and meet the same bots. Prints JSON.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2

from benchmarks import crowd
from tests.processes import Hypoweb, wait_for
from tests.studies.bots import Bot, new_browser


def measure(process, address, link, design, at_once):
    people = range(design.participants)
    bots = [Bot(link, design, browser=new_browser(address), seed=n) for n in people]

    def judge(bot):
        for _ in range(crowd.ITEM_PAGES):
            bot.answer().response.raise_for_status()

    def finish(bot):
        if bot.page.xpath("//textarea"):
            bot.answer()
        assert design.recruitment.completion_code in bot.text, bot.text

    at_entry = crowd.cpu_seconds(process)
    crowd.everyone(bots, lambda bot: bot.start().answer(), at_once=at_once)
    at_items, began = crowd.cpu_seconds(process), time.monotonic()
    crowd.everyone(bots, judge, at_once=at_once)
    cpu, wall = crowd.cpu_seconds(process) - at_items, time.monotonic() - began
    crowd.everyone(bots, finish, at_once=at_once)
    answers = len(bots) * crowd.ITEM_PAGES
    return {
        "answers": answers,
        "answers_per_cpu_second": round(answers / cpu, 1),
        "cpu_ms_an_answer": round(1000 * cpu / answers, 2),
        "answers_per_second": round(answers / wall, 1),
        "cpu_ms_a_whole_visit": round(1000 * (crowd.cpu_seconds(process) - at_entry) / len(bots)),
    }


def run_hypoweb(folder, design, at_once):
    hypoweb = Hypoweb(folder)
    link = crowd.launch(hypoweb, design)
    with hypoweb.serving() as site:
        figures = measure(site.process, site.address, link, design, at_once)
    stored = "select count(*) from studies_answer where page in ('item', 'check') and correct"
    assert hypoweb.query(stored) == [(figures["answers"],)]
    return figures


@contextmanager
def serving_otree(program, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    with (folder / "serve.log").open("w") as log:
        process = subprocess.Popen(
            [program, "prodserver", host],
            cwd=folder,
            env={"PATH": path, "OTREE_PRODUCTION": "1"},
            stdout=log,
            stderr=log,
            start_new_session=True,  # it starts a second process, whose CPU time is not counted
        )

    def ready():
        assert process.poll() is None, (folder / "serve.log").read_text()
        try:
            return new_browser(f"http://{host}").get("/api/otree_version")
        except httpx2.ConnectError:
            return None

    try:
        yield process, f"http://{host}", wait_for(ready).json()["version"]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def run_otree(program, folder, design, at_once):
    shutil.copytree(Path(__file__).with_name("otree_study"), folder)
    (folder / "design.json").write_text(design.model_dump_json())
    with serving_otree(program, folder) as (process, address, version):
        session = {"session_config_name": "utility", "num_participants": design.participants}
        link = new_browser(address).post("/api/sessions", json=session).json()["session_wide_url"]
        figures = measure(process, address, link, design, at_once)
    with closing(sqlite3.connect(folder / "db.sqlite3")) as database:
        stored = database.execute("select count(*) from task_player where correct").fetchall()
    assert stored == [(figures["answers"],)]
    return {"version": version} | figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("otree", type=Path, help="oTree's program, in an environment of its own")
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=20, help="how many answer at a time")
    options = parser.parse_args()
    crowd.use_the_embedded_defaults()
    design = crowd.study_for(options.people)
    with tempfile.TemporaryDirectory() as folder:
        ours = run_hypoweb(Path(folder, "hypoweb"), design, options.at_once)
        theirs = run_otree(options.otree.absolute(), Path(folder, "otree"), design, options.at_once)
    ratio = round(ours["answers_per_cpu_second"] / theirs["answers_per_cpu_second"], 2)
    print(json.dumps({"hypoweb": ours, "otree": theirs, "ratio": ratio}, indent=2))


if __name__ == "__main__":
    main()
