from collections.abc import Sequence
from typing import Any

from django import template

from generation.models import Run
from hypoweb.llm.choices import endpoints_for

register = template.Library()

RECENT_RUNS = 10


@register.inclusion_tag("generation/_overview.html", takes_context=True)
def generation_overview(context: template.Context) -> dict[str, Any]:
    """This app's part of a project's home page."""
    project = context["project"]
    runs = Run.objects.filter(dataset__project=project)
    return {
        "project": project,
        "may_research": context["may_research"],
        "datasets": project.datasets.all(),
        "runs": runs.listed()[:RECENT_RUNS],
        "more_runs": runs.count() > RECENT_RUNS,
        "endpoint": endpoints_for(project)[0],
    }


@register.filter
def beside(texts: Sequence[str], columns: Sequence[str]) -> list[tuple[str, str]]:
    return list(zip(columns, texts, strict=True))
