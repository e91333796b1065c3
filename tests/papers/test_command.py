from tests.papers.literature_server import SERVICES, Work
from tests.papers.samples import jats
from tests.processes import GENERATE_EXAMPLE


def test_files_and_open_results_join_the_library_that_generate_reads(hypoweb, literature):
    hypoweb.environment |= {f"HYPOWEB_{s.upper()}_URL": literature.urls[s] for s in SERVICES}
    (hypoweb.folder / "empty.txt").write_text("")
    (hypoweb.folder / "paper.xml").write_bytes(jats())
    literature.works["europe_pmc"] = [Work("Open", pmcid="PMC2"), Work("Closed")]
    literature.files["/europe_pmc/PMC2/fullTextXML"] = jats("Open", "")
    search = ("--keywords", "stress", "--service", "europe_pmc", "--add-open")

    result = hypoweb.json("papers", "paper.xml", "paper.xml", "empty.txt", *search)
    run = hypoweb.json(*GENERATE_EXAMPLE, "--method", "literature", "--library")
    refused = hypoweb.run("papers", "--keywords", "stress OR strain")

    assert [one["verdict"] for one in result["outcomes"]] == [
        "added",
        "duplicate",
        "unread",
        "added",
    ]
    assert [hit["open"] for hit in result["found"]] == [True, False]
    assert result["papers"] == len(run["papers"]) == 2
    assert refused.returncode == 2 and "OR and NOT" in refused.stderr
