"""How long an answer takes while the embedded model generates hypotheses in the same process.

    python -m benchmarks.answers_during_a_run

Each person answers an item every ten seconds. A time runs from when the answer was due until the
next page has arrived. Prints JSON. Leave the machine idle meanwhile.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import lxml.html

from benchmarks import crowd
from tests.processes import GENERATE_EXAMPLE, Hypoweb, wait_for
from tests.studies.bots import Bot, new_browser

PAUSE_SECONDS = 10
CALLS = "select count(*) from llm_call"


def start_a_long_run(site):
    browser = new_browser(site.address)
    browser.get(site.link)
    page = browser.get("/projects/1/datasets/1/run/?method=hypogenic")
    form = lxml.html.fromstring(page.text).xpath("//main//form")[0]
    longer = {"top_k": 5, "train_size": 200, "launch": ""}
    browser.post(page.url, data=dict(form.form_values()) | longer).raise_for_status()


def answer_steadily(bot, began, answers):
    first, times = began + bot.rng.uniform(0, PAUSE_SECONDS), []
    for n in range(answers):
        form, due = bot.fill(), first + n * PAUSE_SECONDS
        time.sleep(max(0, due - time.monotonic()))
        bot.send(form).response.raise_for_status()
        times.append(time.monotonic() - due)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--answers", type=int, choices=range(2, crowd.ITEM_PAGES + 1), default=16)
    options = parser.parse_args()
    crowd.use_the_embedded_defaults()
    design, people = crowd.study_for(options.people), range(options.people)

    with tempfile.TemporaryDirectory() as folder:
        hypoweb = Hypoweb(Path(folder))
        link = crowd.launch(hypoweb, design)
        hypoweb.json(*GENERATE_EXAMPLE, "--method", "tfidf")  # for its dataset
        with hypoweb.serving() as site:
            bots = [Bot(link, design, browser=new_browser(site.address), seed=n) for n in people]
            start_a_long_run(site)
            # The first stored call shows that the model is loaded and at work.
            wait_for(lambda: time.sleep(1) or hypoweb.query(CALLS) != [(0,)], seconds=1800)
            crowd.everyone(bots, lambda bot: bot.start().answer(), at_once=8)
            [(calls_before,)], cpu = hypoweb.query(CALLS), crowd.cpu_seconds(site.process)
            began = time.monotonic() + 1
            times = crowd.everyone(
                bots, lambda bot: answer_steadily(bot, began, options.answers), at_once=len(bots)
            )
            cores = (crowd.cpu_seconds(site.process) - cpu) / (time.monotonic() - began + 1)
            assert hypoweb.query("select status from jobs_job order by id")[-1] == ("running",)
        times = [seconds for own in times for seconds in own]
        stored = "select count(*) from studies_answer where page in ('item', 'check')"
        assert hypoweb.query(stored) == [(len(times),)]
        report = {"answers": len(times), **crowd.in_milliseconds(times)}
        report["model_calls_meanwhile"] = hypoweb.query(CALLS)[0][0] - calls_before
    print(json.dumps(report | {"cores_used_by_the_server": round(cores, 2)}, indent=2))


if __name__ == "__main__":
    main()
