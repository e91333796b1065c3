from decimal import Decimal
from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm

from hypoweb.projects.models import Project, Role, User


class CentsField(forms.DecimalField):
    """Typed in dollars, kept in cents."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1_000_000, decimal_places=2, **options)

    def prepare_value(self, value: Any) -> Any:
        return Decimal(value).scaleb(-2) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        return None if amount is None else int(amount * 100)


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]


class ProjectForm(forms.ModelForm):
    spending_cap_cents = CentsField(
        label="Spending cap for models, in US dollars",
        help_text="Jobs stop before the project's total could pass it. Leave empty for no cap.",
        required=False,
    )

    class Meta:
        model = Project
        fields = ["name", "spending_cap_cents"]


class NewProjectForm(forms.Form):
    name = forms.CharField(label="Name of the new project", max_length=100)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.RESEARCHER)


class InvitationForm(RoleForm):
    note = forms.CharField(label="Who it is for (optional)", max_length=100, required=False)
