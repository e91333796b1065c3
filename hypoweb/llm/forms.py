from typing import Any

from django import forms

from hypoweb.errors import InputError
from hypoweb.llm import keys
from hypoweb.llm.defaults import check_address
from hypoweb.llm.models import Endpoint
from hypoweb.llm.presets import AZURE, PRESETS

# What the gateway sets itself, or could not read the answer to.
RESERVED_FIELDS = {
    "max_completion_tokens",
    "max_tokens",
    "messages",
    "model",
    "n",
    "response_format",
    "stream",
}


class EndpointForm(forms.ModelForm):
    api_key = forms.CharField(
        label="API key",
        required=False,
        max_length=4000,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again.",
    )

    class Meta:
        model = Endpoint
        fields = [
            "name",
            "base_url",
            "model",
            "api_version",
            "context_tokens",
            "input_price",
            "output_price",
            "cached_price",
            "cache_write_price",
            "concurrency",
            "timeout_seconds",
            "token_parameter",
            "send_temperature",
            "send_logprobs",
            "extra_body",
        ]
        widgets = {"extra_body": forms.Textarea(attrs={"rows": 2})}
        help_texts = {
            "name": "What runs call it. Leave empty to use the model's name.",
            "context_tokens": "Longer prompts are not sent, and count as unanswered.",
            "send_logprobs": "Of yes and no, which makes cues more accurate.",
            "extra_body": "A JSON object that is added to every request.",
        }

    def __init__(self, *args: Any, may_set_address: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["name"].required = False
        self.fields["api_version"].required = True
        if self.instance.preset != AZURE:
            del self.fields["api_version"]
        if not may_set_address:
            self.fields["base_url"].disabled = True
            self.fields["base_url"].help_text = "Only site administrators set addresses."
        if self.instance.encrypted_key:
            self.fields["api_key"].help_text = "A key is stored. Leave this empty to keep it."

    def clean_base_url(self) -> str:
        try:
            return check_address(self.cleaned_data["base_url"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def clean_extra_body(self) -> dict[str, Any]:
        extra = self.cleaned_data["extra_body"] or {}
        if not isinstance(extra, dict):
            raise forms.ValidationError('Enter a JSON object, such as {"top_p": 0.9}.')
        if clash := sorted(RESERVED_FIELDS & extra.keys()):
            raise forms.ValidationError(f"Hypoweb sets “{clash[0]}” itself. Leave it out.")
        return extra

    def clean_api_key(self) -> str:
        key, stored = self.cleaned_data["api_key"], self.instance.encrypted_key
        moved = self.cleaned_data.get("base_url", self.instance.base_url) != self.instance.base_url
        if key:
            try:
                return keys.encrypt(key)
            except InputError as error:
                raise forms.ValidationError(str(error)) from error
        if stored and moved:
            # Or a new address would be a way to read someone else's key.
            raise forms.ValidationError(
                "A stored key is not sent to a new address. Enter it again."
            )
        if not stored and PRESETS[self.instance.preset].hosted:
            raise forms.ValidationError("This provider needs an API key.")
        return str(stored)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if (values.get("input_price") is None) != (values.get("output_price") is None):
            self.add_error("output_price", "Enter both the input and the output price, or neither.")
        values["name"] = values.get("name") or values.get("model", "")[:300]
        return values

    def save(self, commit: bool = True) -> Endpoint:
        self.instance.encrypted_key = self.cleaned_data["api_key"]
        endpoint: Endpoint = super().save(commit)
        return endpoint
