from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from hypoweb.errors import HypowebError
from hypoweb.projects import actions
from hypoweb.projects.models import Invitation, SignInLink, User

SIGN_UP = {"username": "newcomer", "password1": "plum-orbit-82", "password2": "plum-orbit-82"}


def invitation_link(client, project, role="researcher"):
    return client.post(reverse("invite", args=[project.pk]), {"role": role}).context["link"]


def test_the_printed_link_signs_the_first_user_in_once(db):
    user = actions.first_administrator()
    token = actions.issue_sign_in_link(user)
    first, second = Client(), Client()

    page = first.get(reverse("sign_in_link", args=[token]), follow=True)

    assert (page.context["user"], page.context["project"].name) == (user, "default")
    assert second.get(reverse("sign_in_link", args=[token])).status_code == 410
    assert token not in str(SignInLink.objects.values()[0])


def test_a_new_sign_in_link_ends_the_one_before(owner):
    old = actions.issue_sign_in_link(owner)
    actions.issue_sign_in_link(owner)

    assert Client().get(reverse("sign_in_link", args=[old])).status_code == 410


def test_the_first_user_can_set_a_password_and_sign_in_with_it(db, signed_in):
    client = signed_in(actions.first_administrator())

    client.post(reverse("password"), {f"new_password{n}": "plum-orbit-82" for n in (1, 2)})

    assert Client().login(username="admin", password="plum-orbit-82")


def test_an_invitation_survives_being_opened_and_admits_one_person(client, project):
    link = invitation_link(client, project)
    assert [Client().get(link).status_code for _ in range(2)] == [200, 200]

    assert Client().post(link, SIGN_UP).url == project.get_absolute_url()
    assert Client().post(link, SIGN_UP | {"username": "second"}).status_code == 410

    assert dict(project.memberships.values_list("user__username", "role")) == {
        "owner": "owner",
        "newcomer": "researcher",
    }


def test_losing_the_race_for_an_invitation_makes_no_account(client, project):
    invitation_link(client, project)
    first, second = Invitation.objects.get(), Invitation.objects.get()
    actions.accept(first, User(username="first"))

    with pytest.raises(HypowebError, match="just been used"):
        actions.accept(second, User(username="second"))
    assert not User.objects.filter(username="second").exists()


def test_a_member_who_opens_an_invitation_keeps_their_role_and_the_link(client, project):
    link = invitation_link(client, project, "reviewer")

    client.post(link)

    assert project.memberships.get().role == "owner"
    assert Client().get(link).status_code == 200


def test_expired_and_withdrawn_invitations_admit_nobody(client, project):
    expired, withdrawn = invitation_link(client, project), invitation_link(client, project)
    first, second = project.invitations.order_by("pk")
    project.invitations.filter(pk=first.pk).update(expires_at=timezone.now() - timedelta(1))
    client.post(reverse("revoke_invitation", args=[project.pk, second.pk]))

    assert [Client().post(link, SIGN_UP).status_code for link in (expired, withdrawn)] == [410, 410]


@pytest.mark.parametrize("change", [{"role": "reviewer"}, {"remove": ""}])
def test_the_last_owner_stays(client, project, change):
    url = reverse("change_member", args=[project.pk, project.memberships.get().pk])

    assert "needs an owner" in client.post(url, change, follow=True).text
    assert project.memberships.get().role == "owner"


def test_a_removed_owner_loses_access_and_their_open_invitations(client, project, owner):
    link = invitation_link(client, project, "owner")
    project.memberships.create(user=User.objects.create_user("other"), role="owner")

    actions.change_role(project.memberships.get(user=owner), None)

    assert client.get(project.get_absolute_url()).status_code == 404
    assert client.post(link).status_code == 410


def test_a_reviewer_cannot_start_a_project_to_spend_from(project, signed_in):
    reviewer = User.objects.create_user("reviewer")
    project.memberships.create(user=reviewer, role="reviewer")

    assert signed_in(reviewer).post(reverse("home"), {"name": "Mine"}).status_code == 403


def test_the_cap_is_typed_in_dollars_and_kept_in_cents(client, project):
    url = reverse("project_settings", args=[project.pk])

    client.post(url, {"name": "Pilot", "spending_cap_cents": "19.99"})

    project.refresh_from_db()
    assert project.spending_cap_cents == 1999
    assert 'value="19.99"' in client.get(url).text


def test_commands_never_store_into_someone_elses_project_of_the_same_name(project):
    found = actions.project_named("pilot")

    assert found != project
    assert found == actions.project_named(" Pilot ")
