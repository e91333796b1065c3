from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from hypoweb.llm import connection
from hypoweb.llm.choices import endpoints_for
from hypoweb.llm.forms import EndpointForm
from hypoweb.llm.ledger import cap_left_nanousd
from hypoweb.llm.models import Endpoint, Meter
from hypoweb.llm.presets import PRESETS
from hypoweb.projects.access import MemberRequest, for_role
from hypoweb.projects.models import Project, Role


@for_role(Role.RESEARCHER)
def endpoint_list(request: MemberRequest, project: Project) -> HttpResponse:
    meters = Meter.objects.filter(job__project=project)
    context = {
        "endpoints": endpoints_for(project),
        "presets": {
            name: preset
            for name, preset in PRESETS.items()
            if preset.fixed_address or request.user.is_superuser
        },
        "spent": meters.spent_nanousd(),
        "unpriced": meters.filter(unpriced=True).exists(),
        "cap_left": cap_left_nanousd(project),
    }
    return render(request, "llm/endpoints.html", context)


@for_role(Role.OWNER)
@sensitive_post_parameters("api_key")
def add(request: MemberRequest, project: Project, preset: str) -> HttpResponse:
    if preset not in PRESETS:
        raise Http404
    if not (PRESETS[preset].fixed_address or request.user.is_superuser):
        raise PermissionDenied("This server needs an address, which a site administrator must set.")
    return _form(request, Endpoint(project=project, preset=preset, **PRESETS[preset].settings()))


@for_role(Role.OWNER)
@sensitive_post_parameters("api_key")
def edit(request: MemberRequest, project: Project, endpoint_id: int) -> HttpResponse:
    return _form(request, get_object_or_404(project.endpoints, pk=endpoint_id, retired=False))


@for_role(Role.OWNER)
@require_POST
def remove(request: MemberRequest, project: Project, endpoint_id: int) -> HttpResponse:
    endpoint = get_object_or_404(project.endpoints, pk=endpoint_id)
    endpoint.retired, endpoint.encrypted_key = True, ""
    endpoint.save()
    messages.success(request, f"{endpoint} is removed and its key erased. Its results remain.")
    return redirect("endpoints", project.pk)


@for_role(Role.RESEARCHER)
@require_POST
def test(request: MemberRequest, project: Project, endpoint_id: int) -> HttpResponse:
    for endpoint in endpoints_for(project):
        if endpoint.pk == endpoint_id:
            return redirect(connection.start_test(endpoint, project, by=request.user))
    raise Http404


def _form(request: MemberRequest, endpoint: Endpoint) -> HttpResponse:
    form = EndpointForm(
        request.POST or None, instance=endpoint, may_set_address=request.user.is_superuser
    )
    if form.is_valid():
        project = request.membership.project
        endpoint = form.save()
        if "test" in request.POST:
            return redirect(connection.start_test(endpoint, project, by=request.user))
        messages.success(request, f"{endpoint} is saved.")
        return redirect("endpoints", project.pk)
    return render(request, "llm/endpoint.html", {"form": form, "preset": PRESETS[endpoint.preset]})
