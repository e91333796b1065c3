"""Who may see what. Every project page goes through `for_role`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from hypoweb.projects.models import Membership, Role, User

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class MemberRequest(SignedInRequest):
    membership: Membership


def for_role(role: Role) -> Callable[[View], View]:
    """Hand the view its project. Outsiders get 404, and members of a lesser role 403."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, project_id: int, **ids: Any) -> HttpResponseBase:
            memberships = request.user.memberships.select_related("project")
            request.membership = get_object_or_404(memberships, project=project_id)
            if not request.membership.allows(role):
                raise PermissionDenied(f"This needs the {role} role. Ask an owner of the project.")
            return view(request, request.membership.project, **ids)

        return guarded

    return decorate


def membership_context(request: HttpRequest) -> dict[str, Any]:
    membership: Membership | None = getattr(request, "membership", None)
    if membership is None:
        return {}
    return {
        "project": membership.project,
        "may_research": membership.allows(Role.RESEARCHER),
        "may_manage": membership.allows(Role.OWNER),
    }


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: View) -> Any:
        # A redirect would put the sign-in page inside a progress fragment.
        if cast(SignedInRequest, request).htmx:
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)
