"""llama.cpp's own server with the smallest real model. It proves the plumbing, not good answers."""

from hypoweb.llm.embedded import weights
from metaanalysis.jobs import model_check
from tests.conftest import skip
from tests.lab.servers import LlamaCpp
from tests.processes import GENERATE_EXAMPLE, SMALLEST

WINDOW = 3072
PROTOCOL = model_check.PROTOCOL.model_dump_json()


def test_generation_cues_and_extraction_on_a_real_server(hypoweb):
    if not LlamaCpp.installed():
        skip("llama.cpp is not installed. `.ci/install-servers` installs it.")
    (hypoweb.folder / "paper.xml").write_bytes(model_check.PAPER)
    (hypoweb.folder / "protocol.yaml").write_text(PROTOCOL)
    (hypoweb.folder / "long.csv").write_text(
        "text,label\n" + "".join(f"{f'word{n} ' * WINDOW},{'ab'[n % 2]}\n" for n in range(12))
    )
    small = ("--preset", "quick", "--train-size", 4, "--test-size", 2)
    with LlamaCpp(weights.obtain(SMALLEST, lambda stage: None), WINDOW) as server:
        hypoweb.environment |= {
            "OPENAI_BASE_URL": server.url,
            "HYPOWEB_PRESET": "llamacpp",
            "HYPOWEB_MODEL": "smallest",
            "HYPOWEB_CONTEXT_TOKENS": str(WINDOW),
            "HYPOWEB_CONCURRENCY": "1",
        }
        run = hypoweb.json(*GENERATE_EXAMPLE, *small, "--judging", "packed")
        # A cue that names a class is left out, and this model would ask “Is it urgent?”.
        coded = ("--class", "urgent=Q7", "--class", "routine=Z9")
        hypoweb.json(*GENERATE_EXAMPLE, *small, *coded, "--method", "cues", "--train-size", 2)
        rows = hypoweb.json(
            "extract", "paper.xml", "--protocol", "protocol.yaml", "--out", "rows.csv"
        )
        failed = hypoweb.query(
            "select outcome from llm_call where outcome not in ('answered', 'cut_off')"
        )

        hypoweb.environment["HYPOWEB_CONTEXT_TOKENS"] = str(10 * WINDOW)
        long = hypoweb.run(
            *("generate", "long.csv", "--text", "text", "--label", "label", "--question", "Which?"),
            *("--method", "zero-shot", "--test-size", 2),
        )

    assert failed == []
    assert run["hypotheses"] and run["scores"]["test"]["n"] == 2
    values = hypoweb.query(
        "select value ->> 'p_yes' from llm_call where purpose = 'look for a cue'"
    )
    assert len({p for (p,) in values if p and p < 1}) > 1
    assert rows["results"][0]["tables"][0]["verdict"] in ("used", "passed over")
    assert long.returncode == 1 and "did not fit the model's window" in long.stderr
    [(refusal,), *_] = hypoweb.query("select detail from llm_call where outcome = 'too_long'")
    assert f"context size ({WINDOW} tokens)" in refusal
