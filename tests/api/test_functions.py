"""`hypoweb.api`, called from a program that has set up Django for itself, as pytest has."""

import asyncio
import inspect
import pickle
import pydoc
import re
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from hypoweb import api
from tests.conftest import API_KEY
from tests.generation.measurements import by_keyword
from tests.metaanalysis.desk.papers import STATED
from tests.metaanalysis.extraction.example import paper, reading
from tests.model_server import EXAMPLE, ModelServer
from tests.processes import Hypoweb

pytestmark = pytest.mark.filterwarnings("ignore::hypoweb.errors.HypowebWarning")

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text()
FUNCTIONS = [name for name in api.__all__ if name.islower() and name != "close"]
TRIALS = pd.DataFrame(
    {
        "yi": [0.1 + 0.2, 1 / 3, None, -0.2, 0.7, 0.05],
        "vi": [0.01, 0.02, 0.03, 1 / 70, 0.05, 0.04],
        "dry": [True, False, True, False, True, False],
    },
    index=pd.Index(list("abcdef"), name="study"),
)
GIVEN = {"effect": "yi", "variance": "vi"}
LABELLED = {"text": "message", "label": "priority", "question": "Why?", "preset": "quick"}


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory, empty_database):
    """One home and one environment for all these tests, so that they share a helper process."""
    with ModelServer() as server, pytest.MonkeyPatch.context() as patch:
        variables = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": API_KEY}
        variables["HYPOWEB_MODEL"] = "scripted"
        site = Hypoweb(tmp_path_factory.mktemp("api"), **variables)
        site.home.mkdir()
        shutil.copy(empty_database, site.home)
        (site.folder / "paper.xml").write_bytes(paper())
        patch.chdir(site.folder)
        for name, value in {**variables, "HYPOWEB_HOME": str(site.home)}.items():
            patch.setenv(name, value)
        patch.setattr("_pytest.runner._update_current_test_var", lambda *_: None)
        site.server = server
        yield site
        api.close()


@pytest.fixture
def site(shared_site):
    shared_site.server.override = lambda request: None
    return shared_site


def test_the_manuals_examples_run_inside_an_event_loop(site, capsys):
    names = {}

    async def notebook():
        for code in re.findall(r"```python\n(.*?)```", MANUAL, re.S):
            site.server.override = reading(**STATED) if "extract" in code else lambda _: None
            exec(code, names)

    asyncio.run(notebook())

    assert names["pooled"].k == 6
    from_file = api.generate(EXAMPLE, **LABELLED | {"question": names["run"].question})
    assert (from_file.scores, from_file.usage.calls) == (names["run"].scores, 0)
    assert len(names["extracted"].effects) == names["extracted"].rows == 2
    assert '\n0\nthe DataFrame has no column "effect size"' in capsys.readouterr().out


def test_a_dataframe_gives_exactly_what_the_command_gives_for_its_file(site):
    TRIALS.to_csv("trials.csv")
    flags = ("--effect", "yi", "--variance", "vi", "--study", "study", "--moderator", "dry")

    with pytest.warns(api.HypowebWarning) as caught:
        result = api.pool(TRIALS, **GIVEN, study="study", moderator=["dry"], errors=None)
    printed = site.json("pool", "trials.csv", *flags)

    assert result.as_json() | {"table": 0} == printed | {"table": 0}
    assert result.estimate == result["estimate"] == printed["estimate"]
    assert list(result.left_out["row"]) == [4] and result.regression.left_out.empty
    assert str(caught[0].message).startswith("the DataFrame: row 4 is left out")
    assert caught[0].filename == __file__
    assert repr(pickle.loads(pickle.dumps(result))).startswith(printed["findings"][0])


def test_generation_takes_dataframes_lists_and_dictionaries(site):
    frame = pd.read_csv(EXAMPLE)
    frame["priority"] = frame["priority"].eq("urgent").astype(float)
    classes = {1.0: "urgent", 0: "routine"}
    data = {**LABELLED, "class_": classes, "test": [frame[:10], frame[10:14]]}

    run = api.generate(frame[14:], **data | {"question": "--why?"}, collapse_spaces=True)
    compared = api.compare(frame[14:], **data, method="tfidf", seeds=range(2))
    built = api.counterparts(frame.assign(task=frame.index), prompt="task", text="message", rows=20)

    assert (run.question, sorted(run.classes["name"])) == ("--why?", ["routine", "urgent"])
    assert run.scores.test.n == 14 and run.recipe.collapse_spaces
    assert len(api.agreement(run.run, rows=4).each) == len(run.hypotheses) > 0
    assert len(compared.lines) == 2
    assert api.inspect(built.texts, label="label").labels == {"human": 20, "AI": 20}


def test_extracted_rows_can_be_scored_as_they_are(site):
    site.server.override = reading(**STATED)
    expert = pd.DataFrame({"study": ["paper"], "yi": [-0.178]})

    extracted = api.extract(Path().glob("*.xml"), protocol="no-till", out="rows.csv")
    rows = extracted.effects
    assert rows.equals(extracted.outcomes[0].effects)
    scores = [api.score(one, expert, study="study", effect="yi") for one in (rows, "rows.csv")]

    assert scores[0].as_json() == scores[1].as_json() and (scores[0].tp, scores[0].fp) == (1, 1)
    assert api.score(rows[:0], expert, study="study", effect="yi").fn == 1
    assert api.papers("paper.xml").outcomes.shape == (1, 5)


def test_subgroups_and_answers(site):
    effects = pd.DataFrame({"yi": [n % 2 + n / 99 for n in range(30)], "dry": [0, 1] * 15})
    answers = pd.DataFrame([[n % 8, n % 2 == 0, n % 3 > 0] for n in range(40)])
    answers.columns = pd.MultiIndex.from_tuples([("who", ""), ("aid", "shown"), ("right", "")])

    found = api.discover(effects.rename_axis("id"), study="id", effect="yi", moderator="dry")
    columns = {"participant": "who", "arm": ("aid", "shown"), "correct": "right"}
    analysed = api.study_analyse(answers, **columns, control=False)

    assert found.best.predicate in list(found.candidates["predicate"])
    assert list(analysed.arms["name"]) == ["False", "True"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda: api.pool(TRIALS, **GIVEN, model="multilevel"),
            '`model="multilevel"` needs `study`.',
        ),
        (lambda: api.pool(TRIALS, **GIVEN, model="best"), "`model`: invalid choice"),
        (lambda: api.pool(TRIALS, efect="yi"), "Did you mean `effect`?"),
        (lambda: api.pool(TRIALS, "yi"), "Only `table` can be given without a keyword"),
        (lambda: api.pool(TRIALS, effect=["yi", "vi"]), "`effect` takes one value"),
        (lambda: api.pool(TRIALS, effect=TRIALS["yi"]), 'The Series "yi"'),
        (lambda: api.pool(TRIALS, drop_duplicates="no"), "takes True or False"),
        (lambda: api.pool("-h"), "-h cannot be opened"),
        (lambda: api.tables(TRIALS), "`paper` does not take a DataFrame"),
        (lambda: api.generate(TRIALS, label="dry"), "required: `text`, `question`."),
        (lambda: api.evidence(1.5), "`run`: '1.5' is not a whole number"),
        (lambda: api.study_results(99), "There is no study 99"),
    ],
)
def test_bad_input_names_keywords(site, call, words):
    with pytest.raises(api.InputError, match=re.escape(words)):
        call()


def test_help_shows_the_keywords_and_the_manual_names_every_function(site):
    text = pydoc.render_doc(api.pool, renderer=pydoc.plaintext)

    assert "pool(table, *, study=None, effect=None" in text and "leave_one_out : path" in text
    assert inspect.signature(api.generate).parameters["seed"].default == 0
    for name in FUNCTIONS:
        assert f"`{name}`" in MANUAL and "project : name" in getattr(api, name).__doc__


def test_a_package_that_does_not_verify_raises_with_its_result(site):
    api.pool(TRIALS, **GIVEN, project="Altered")
    api.export(project="Altered", out="sound.zip")
    with zipfile.ZipFile("sound.zip") as sound, zipfile.ZipFile("altered.zip", "w") as altered:
        for name in sound.namelist():
            altered.writestr(name, "changed" if name == "README.md" else sound.read(name))

    with pytest.raises(api.HypowebError, match="does not verify") as caught:
        api.verify("altered.zip")

    assert list(caught.value.result.damage["name"]) == ["README.md"]


def test_ctrl_c_cancels_the_job_and_the_next_call_works(site):
    interrupted, release = threading.Lock(), threading.Event()

    def interrupt(request):
        if interrupted.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        release.wait(60)

    site.server.override = interrupt
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            api.generate(EXAMPLE, **LABELLED)
    finally:
        signal.signal(signal.SIGINT, before)
        release.set()

    assert site.query("select status from jobs_job order by id")[-1] == ("cancelled",)
    assert api.generate(EXAMPLE, **LABELLED).scores.test.n == 14


def test_a_change_of_the_environment_takes_effect(site, monkeypatch):
    assert api.inspect(TRIALS, label="dry").labels == {"True": 3, "False": 3}
    monkeypatch.setenv("HYPOWEB_HOME", str(site.folder / "paper.xml" / "home"))

    with pytest.raises(api.InputError, match="Set HYPOWEB_HOME"):
        api.inspect(TRIALS, label="dry")


def test_an_idle_helper_ends_even_if_it_misses_the_interrupt():
    code = "import signal; signal.pthread_kill = lambda *arguments: None\n"
    code += "from hypoweb.api import helper; helper.main()"

    ended = subprocess.run(
        [sys.executable, "-c", code], input=b"\n", capture_output=True, timeout=60
    )

    assert (ended.returncode, ended.stderr) == (0, b"")


def test_importing_it_loads_nothing_slow():
    code = "import sys, hypoweb.api; print({'django', 'numpy', 'pandas'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_measured_dataframe_keeps_its_index_its_types_and_its_empty_rows(site):
    site.server.override = by_keyword
    frame = pd.DataFrame(
        {"text": [" A cat. ", None, "@me", None], "n": [1, None, 3, 4]}, [7, 7, 2, 1]
    )
    bank = pd.DataFrame({"column": ["cat"], "question": ["Does it mention a cat?"]})

    table = api.measure(frame, text="text", bank=bank).table

    pd.testing.assert_frame_equal(table, frame.assign(cat=[1, None, 0, None]))
