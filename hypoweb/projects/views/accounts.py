from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from hypoweb.errors import HypowebError
from hypoweb.projects import actions
from hypoweb.projects.access import SignedInRequest
from hypoweb.projects.forms import SignUpForm
from hypoweb.projects.models import Invitation, SignInLink, User


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    link = SignInLink.objects.opened_by(token).first()
    if link and link.use():
        login(request, link.user)
    elif not request.user.is_authenticated:
        advice = "Start Hypoweb again for a new one, or sign in with your password."
        return render(request, "projects/spent_link.html", {"advice": advice}, status=410)
    projects = request.user.projects.all()  # type: ignore[union-attr]
    return redirect(projects[0] if len(projects) == 1 else "home")


@sensitive_post_parameters()
def password(request: SignedInRequest) -> HttpResponse:
    form_class = PasswordChangeForm if request.user.has_usable_password() else SetPasswordForm
    form = form_class(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, f"Password saved. Your username is {request.user}.")
        return redirect("home")
    return render(request, "projects/password.html", {"form": form})


@login_not_required
@sensitive_post_parameters()
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Opening an invitation changes nothing; it is used up only by joining."""
    invitation = Invitation.objects.opened_by(token).first()
    if invitation is None:
        advice = "Ask an owner of the project for a new invitation."
        return render(request, "projects/spent_link.html", {"advice": advice}, status=410)

    user = request.user if isinstance(request.user, User) else None
    if user and user.projects.contains(invitation.project):
        messages.info(request, "You are a member already, so the invitation is still unused.")
        return redirect(invitation.project)

    form = SignUpForm(request.POST or None)
    if request.method == "POST" and (user or form.is_valid()):
        user = user or form.save(commit=False)
        try:
            actions.accept(invitation, user)
        except HypowebError as error:
            return render(request, "projects/spent_link.html", {"advice": error}, status=410)
        login(request, user)
        return redirect(invitation.project)
    return render(request, "projects/join.html", {"invitation": invitation, "form": form})
