from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from generation import planning, results
from generation.actions import datasets, runs
from generation.forms.runs import RunForm
from generation.method.settings import PRESETS
from generation.models import Run
from generation.views.results import result_context
from hypoweb.errors import HypowebError
from hypoweb.llm.choices import endpoints_for
from hypoweb.llm.ledger import cap_left_nanousd
from hypoweb.projects.access import MemberRequest, for_role
from hypoweb.projects.models import Project, Role
from hypoweb.views import paginate


@for_role(Role.RESEARCHER)
def new(request: MemberRequest, project: Project, dataset_id: int) -> HttpResponse:
    dataset = get_object_or_404(project.datasets, pk=dataset_id, ready=True)
    endpoints, sent = endpoints_for(project), request.POST
    if sent and "preset" not in sent:
        form = RunForm(endpoints, sent)
    else:
        endpoint = next((e for e in endpoints if str(e.pk) == sent.get("endpoint")), endpoints[0])
        name = sent["preset"] if sent.get("preset") in PRESETS else planning.usual_preset(endpoint)
        values = asdict(planning.preset(str(name), dataset, endpoint))
        form = RunForm(endpoints, values | {"endpoint": endpoint.pk})

    context: dict[str, object] = {"dataset": dataset, "form": form}
    if form.is_valid():
        endpoint, settings = form.chosen_endpoint(), form.settings()
        if "launch" in sent:
            try:
                return redirect(runs.launch(dataset, settings, endpoint, by=request.user))
            except HypowebError as error:
                messages.error(request, str(error))
        context |= {
            "endpoint": endpoint,
            "plan": planning.plan(dataset, settings, endpoint),
            "presets": [n for n in PRESETS if planning.preset(n, dataset, endpoint) == settings],
            "cap_left": cap_left_nanousd(project),
        }
    template = "generation/_estimate.html" if request.htmx else "generation/new_run.html"
    return render(request, template, context)


@for_role(Role.RESEARCHER)
@require_POST
def run_example(request: MemberRequest, project: Project) -> HttpResponse:
    dataset, endpoint = datasets.example(project), endpoints_for(project)[0]
    settings = planning.preset("quick", dataset, endpoint)
    try:
        return redirect(runs.launch(dataset, settings, endpoint, by=request.user))
    except HypowebError as error:
        messages.error(request, str(error))
        return redirect(dataset)


@for_role(Role.REVIEWER)
def run_list(request: MemberRequest, project: Project) -> HttpResponse:
    page = paginate(request, Run.objects.filter(dataset__project=project).listed())
    return render(request, "generation/runs.html", {"page": page})


@for_role(Role.REVIEWER)
def detail(request: MemberRequest, project: Project, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id, dataset__project=project)
    context = _live_context(run) | {"meter": run.job.meters.get()}
    if run.scores:
        context |= result_context(run)
    return render(request, "generation/run.html", context)


@for_role(Role.REVIEWER)
def live(request: MemberRequest, project: Project, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id, dataset__project=project)
    if request.htmx and not run.job.active:
        return HttpResponseClientRefresh()
    return render(request, "generation/_live.html", _live_context(run))


@for_role(Role.REVIEWER)
def history(request: MemberRequest, project: Project, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id, dataset__project=project)
    rounds = []
    before: list[str] = []
    for current in run.rounds.all():
        kept = {hypothesis["text"] for hypothesis in current.hypotheses}
        dropped = [text for text in before if text not in kept]
        rounds.append((current, results.hypotheses(current.hypotheses), dropped))
        before = [hypothesis["text"] for hypothesis in current.hypotheses]
    return render(request, "generation/history.html", {"run": run, "rounds": rounds})


def _live_context(run: Run) -> dict[str, object]:
    latest = run.rounds.last()
    bank = results.hypotheses(latest.hypotheses if latest else [])
    return {"run": run, "job": run.job, "round": latest, "bank": bank}
