"""Every release's home opens whole. Change the code to suit them, and never them to suit it."""

import json
import tomllib
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from packaging.version import Version

from generation.method import generating, prompts
from generation.method.hypothesis import Hypothesis
from hypoweb.replication import verifying
from metaanalysis.method.extraction import prompts as extraction_prompts
from tests.backups.resuming import paid_for, results, resume
from tests.backups.stored import (
    FOLDER,
    contents,
    facts_of,
    figures,
    proxied,
    tables_of,
    unpack,
    verdict,
)
from tests.crawling import crawl, kind_of
from tests.processes import Hypoweb
from tests.replication.conftest import Files, quietly
from tests.sharing import made_once
from tests.studies.bots import Bot, new_browser

HOMES = sorted(FOLDER.glob("*.zip"), key=lambda path: path.stem)
PACKAGES = [
    pytest.param(home, package, id=f"{home.stem}/{package}")
    for home in HOMES
    for package in facts_of(home).get("packages", ())
]
WITH_STOPPED_JOBS = [home for home in HOMES if "stopped" in facts_of(home)]


def holds(now, then):
    """Later releases may add fields and columns."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


@pytest.fixture
def upgrade(tmp_path_factory):
    """Upgrades the database of an unpacked home. Migrating is slow, so it is done once for each."""

    def upgrade(stored, hypoweb):
        database = hypoweb.home / "hypoweb.sqlite3"

        def migrate():
            hypoweb.json("study", "results", 1)  # as any command does
            hypoweb.query("VACUUM")  # which leaves all of it in the one file
            return database.read_bytes()

        database.write_bytes(made_once(f"upgraded-{stored.stem}", migrate, tmp_path_factory))

    return upgrade


@pytest.mark.parametrize("stored", HOMES, ids=lambda path: path.stem)
def test_a_stored_home_opens_whole(stored, tmp_path, upgrade):
    hypoweb = Hypoweb(tmp_path)
    facts, database = unpack(stored, hypoweb.home), hypoweb.home / "hypoweb.sqlite3"
    before = tables_of(database)

    upgrade(stored, hypoweb)

    assert holds(figures(hypoweb), facts["figures"])
    after = tables_of(database)
    for name, rows in before.items():
        assert holds(after[name][: len(rows)], rows), name

    with hypoweb.serving() as site, new_browser(site.address) as browser:
        assert browser.get(facts["share_link"], follow_redirects=False).status_code == 200
        browser.get(site.link)
        pages = {url: page.status_code for url, page in crawl(browser.get, alike=_same_thing)}
        bot = Bot(urlsplit(facts["resume_link"])._replace(scheme="", netloc="").geturl())
        bot.browser = browser
        bot.finish()
    assert {url: status for url, status in pages.items() if status != 200} == {}
    assert {"run", "paper_file", "study_results", "pooled", "desk"} <= set(map(kind_of, pages))
    assert (
        hypoweb.json("study", "results", 1)["completed"]
        == facts["figures"]["results"]["completed"] + 1
    )


def _same_thing(url):
    """Of runs, studies and searches each is opened, since they differ in what they store."""
    kind = kind_of(url)
    return url if kind in ("run", "study", "study_results", "bank", "subgroup_search") else kind


@pytest.mark.parametrize(("stored", "package"), PACKAGES)
def test_a_stored_package_verifies_as_far_as_it_did(stored, package, tmp_path):
    hypoweb = Hypoweb(tmp_path)
    then = unpack(stored, hypoweb.home)["packages"][package]

    now = verdict(hypoweb, package)

    assert now["mismatches"] == 0
    assert set(now["agreeing"]) >= set(then["agreeing"])
    assert now["checked"] >= then["checked"] > 0


@pytest.mark.parametrize("stored", WITH_STOPPED_JOBS, ids=lambda path: path.stem)
def test_stopped_jobs_resume_without_paying_twice(stored, tmp_path, model_server, upgrade):
    hypoweb = Hypoweb(tmp_path, **proxied(model_server))
    stopped = unpack(stored, hypoweb.home)["stopped"]
    paid = {name: paid_for(hypoweb, work) for name, work in stopped.items()}
    upgrade(stored, hypoweb)

    sent = resume(hypoweb, stopped, model_server)

    now = results(hypoweb, stopped)
    for name, then in stopped.items():
        assert len(paid[name]) == then["paid_calls"] > 0, name
        assert [r.prompt for r in sent[name] if r.body["messages"] in paid[name]] == [], name
        assert len(sent[name]) == then["more_calls"] > 0, name
        assert holds(now[name], then["result"]), name


def test_a_site_moves_from_sqlite_to_postgresql_with_every_row_and_file(
    tmp_path, postgres, upgrade
):
    small = Hypoweb(tmp_path / "small")
    large = Hypoweb(tmp_path / "large", DATABASE_URL=postgres.new_database())
    facts = unpack(HOMES[-1], small.home)
    upgrade(HOMES[-1], small)

    there = small.json("backup")["path"]
    large.json("restore", there)
    sent, arrived = contents(there), contents(large.json("backup")["path"])

    events = "tables/studies_event.jsonl"
    noted = arrived.pop(events).removeprefix(sent.pop(events)).splitlines()
    assert arrived == sent
    assert noted and all("restored from a backup" in json.loads(line) for line in noted)
    assert sum(name.startswith("files/") for name in sent) == sum(
        path.is_file() for path in small.home.glob("files/**/*")
    )
    assert (large.home / "secret-key").read_text() == (small.home / "secret-key").read_text()
    assert holds(large.json("study", "results", 1), facts["figures"]["results"])
    assert large.json("study", "create", "--example", "likert")["id"] == 4


@pytest.fixture
def verify_first(transactional_db, settings, tmp_path, monkeypatch):
    """Verifies some results of the first release's package, with the code that a test changed."""
    settings.MEDIA_ROOT = tmp_path
    stored = FOLDER / "0.1.0-2bc9dc6.zip"
    with zipfile.ZipFile(stored) as zipped:
        files = Files.unzip(zipped.read("packages/with-texts.zip"))
    facts = facts_of(stored)

    def verify(*names, change=lambda files, ids: files):
        ids = {n: (facts["finished_runs"] | facts["extractions"])[n]["id"] for n in names}
        kinds = {
            n: "generation/run" if n in facts["finished_runs"] else "metaanalysis/extraction"
            for n in ids
        }
        wanted = {f"results/{kinds[n]}-{pk}.json" for n, pk in ids.items()}
        every = verifying.results_of
        monkeypatch.setattr(
            verifying, "results_of", lambda *a: [r for r in every(*a) if r.path in wanted]
        )
        kept = {p: text for p, text in files.items() if p in wanted or not p.startswith("results/")}
        return verifying.verify(change(Files(kept), ids).resealed().open(), quietly)

    return verify


def reword(monkeypatch):
    brief = prompts._brief
    monkeypatch.setattr(prompts, "_brief", lambda task: f"Read with care.\n{brief(task)}")
    system = extraction_prompts.system
    monkeypatch.setattr(
        extraction_prompts, "system", lambda p: system(p).replace("help to", "will")
    )


def test_after_rewording_an_old_package_is_recomputed_from_its_replies(verify_first, monkeypatch):
    reword(monkeypatch)

    found = verify_first("separate", "packed", "hyporefine", "cues", "few_shot", "tables")

    assert found.differing == found.damage == found.agreeing == []
    assert len(found.unchecked) == 6
    for result in found.unchecked:
        assert "recomputed from the recorded replies, and agrees. Not checked:" in result.reason


def test_after_a_method_changes_an_old_runs_scores_are_still_checked(verify_first, monkeypatch):
    reword(monkeypatch)
    monkeypatch.setattr(generating, "generate", lambda *arguments: [Hypothesis("New.", seen=1)])

    def flatter(files, ids):
        path = f"results/generation/run-{ids['packed']}.json"
        stated = json.loads(files[path])
        stated["scores"]["test"]["accuracy"] = 0.99
        files = files.changed(
            "generation/run", {"scores": stated["scores"]}, lambda row: row["id"] == ids["packed"]
        )
        return Files(files | {path: json.dumps(stated).encode()})

    found = verify_first("separate", "packed", change=flatter)

    [honest], [flattered] = found.unchecked, found.differing
    assert "and those from the recorded replies. Not checked: the prompts" in honest.reason
    assert flattered.reason == "Its scores do not follow from its predictions."


def test_the_version_is_later_than_every_stored_release():
    project = tomllib.loads(Path(__file__).parents[2].joinpath("pyproject.toml").read_text())
    released = [Version(path.stem.partition("-")[0]) for path in HOMES]

    assert Version(project["project"]["version"]) > max(released)
