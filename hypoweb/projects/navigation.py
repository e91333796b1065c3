"""The tabs of a project, and the links that lead up from a page. Both follow from its address."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.template import Context, Library
from django.urls import Resolver404, resolve, reverse

from hypoweb.projects.models import Role

register = Library()


@register.inclusion_tag("projects/_navigation.html", takes_context=True)
def navigation(context: Context, below: str = "") -> dict[str, Any]:
    """`below` is the address of the page above, for a page whose own address does not tell."""
    request = context.get("request")
    if (membership := getattr(request, "membership", None)) is None:
        return {}
    here, project = context["request"].path, membership.project
    path, home = urlsplit(below).path or here, project.get_absolute_url()
    folder = path.removeprefix(home).partition("/")[0]
    tabs = [
        {"name": name, "url": reverse(page, args=[project.pk]), "current": folder in folders}
        for name, (page, role, folders) in settings.PROJECT_TABS.items()
        if membership.allows(Role(role))
    ]
    above = [(tab["name"], tab["url"]) for tab in tabs if tab["current"]]
    above += _things_in(path, home)
    return {"tabs": tabs, "here": here, "above": [link for link in above if link[1] != here]}


def _things_in(path: str, home: str) -> Iterator[tuple[str, str]]:
    """The name and address of each thing whose own page is a beginning of this path."""
    address = home
    for part in path.removeprefix(home).split("/")[:-1]:
        address += f"{part}/"
        if not part.isdecimal():  # A thing's address ends with its id.
            continue
        try:
            match = resolve(address)
        except Resolver404:
            continue
        if model := settings.PAGES_OF_THINGS.get(str(match.url_name)):
            thing = apps.get_model(model)._base_manager.filter(pk=part).first()
            # An error page may have been asked for with the id of another project's thing.
            if thing and thing.get_absolute_url() == address:
                yield str(thing), address
