import re
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.studies.bots import Bot, new_browser, prolific

MANUAL = Path(__file__).parents[2] / "docs" / "studies.md"


def test_each_example_is_taken_on_the_real_server_and_counted(hypoweb):
    made = {
        kind: hypoweb.json("study", "create", "--example", kind, "--participants", 4, "--launch")
        for kind in ("utility", "likert", "novelty")
    }
    with hypoweb.serving() as site:
        for study in made.values():
            link = urlsplit(study["link"])
            assert not link.query
            Bot(link.path, browser=new_browser(site.address), attentive=False).finish()
            Bot(f"{link.path}?{urlencode(prolific(1))}", browser=new_browser(site.address)).finish()
            Bot(link.path, browser=new_browser(site.address)).start()

    found = [hypoweb.json("study", "results", study["id"]) for study in made.values()]
    counts = [
        [one[name] for name in ("started", "completed", "usable", "answers")] for one in found
    ]
    assert counts == [[3, 2, 1, 2 * each] for each in (14, 10, 15)]

    number = made["utility"]["id"]
    listed = hypoweb.json("study", "bonuses", number, "--out", "pay.csv")
    who, amount = (hypoweb.folder / "pay.csv").read_text().split(",")
    assert (who, round(100 * float(amount))) == (
        prolific(1)["PROLIFIC_PID"],
        listed["listed_cents"],
    )
    assert hypoweb.run("study", "bonuses", number, "--out", "again.csv").returncode == 2
    assert hypoweb.json("study", "control", number, "--close")["state"] == "closed"
    assert hypoweb.json("study", "results", number)["findings"]


def test_the_manuals_design_becomes_a_draft_and_a_bad_one_exits_2(hypoweb):
    hypoweb.environment["HYPOWEB_SITE_URL"] = "https://lab.example/"
    rows = "".join(f"Review {n},{('truthful', 'deceptive')[n % 2]}\n" for n in range(30))
    (hypoweb.folder / "reviews.csv").write_text(f"review,label\n{rows}")
    (hypoweb.folder / "study.yaml").write_text(
        re.findall(r"(?s)```yaml\n(.*?)```", MANUAL.read_text())[0]
    )
    (hypoweb.folder / "bad.yaml").write_text("kind: survey")

    made = hypoweb.run("study", "create", "study.yaml")
    refused = [hypoweb.run("study", "create", *more) for more in (["bad.yaml"], [])]

    assert "(utility, draft)" in made.stdout and "https://lab.example/s/" in made.stdout
    assert "only 30 items" in made.stderr
    assert [(one.returncode, one.stderr.count("\n")) for one in refused] == [(2, 1)] * 2
    assert "SHA-256" in hypoweb.json("study", "control", 1, "--launch")["preregistration"]
