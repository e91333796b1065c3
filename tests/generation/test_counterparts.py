import json
from collections import Counter

from django.urls import reverse

from generation.models import Counterparts
from hypoweb.jobs import runner
from tests.generation.pages import submit, upload
from tests.model_server import completion


def test_prompts_and_human_texts_become_a_matched_dataset(client, project, endpoint, model_server):
    rows = [
        {"idea": f"Idea {n // 2}.", "story": f"Secret {n} and five more words"} for n in range(40)
    ]
    rows[3]["story"] = ""
    draft = upload(client, project, "stories.json", json.dumps(rows).encode()).context["dataset"]
    model_server.override = lambda r: (
        completion(None, refusal="No.") if "Idea 0." in r.prompt else None
    )
    page = client.get(reverse("new_counterparts", args=[project.pk, draft.pk]))
    assert "are left out: 1." in page.text and page.context["total"].calls == 39

    for _ in range(2):  # a double click
        job = submit(client, page, launch="").context["job"]
    runner.run(job.pk)

    assert all(
        "about 6 words" in r.prompt and "Secret" not in r.prompt for r in model_server.received
    )
    assert job.log.filter(text__endswith="left out: 1, 2.").exists()
    built = Counterparts.objects.get().dataset
    assert built.get_absolute_url() in client.get(job.get_absolute_url()).text
    dataset = submit(client, client.get(built.get_absolute_url(), follow=True)).context["dataset"]
    assert Counter(dataset.examples.values_list("label", flat=True)) == {"human": 37, "AI": 37}
    assert len(set(dataset.examples.values_list("group", "split"))) == 19
