from dataclasses import fields
from typing import Any

from django import forms

from generation import pasting
from generation.method.instructions import TITLES, Instructions
from hypoweb.errors import InputError

MAX_CHARACTERS = 3000


class BankForm(forms.Form):
    name = forms.CharField(max_length=200)
    hypotheses = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 14}),
        help_text="One on each line, or a numbered or bulleted list as a chat tool writes it.",
    )
    file = forms.FileField(
        label="Or add them from a file",
        required=False,
        help_text="Text, JSON, or a CSV or XLSX table with a column headed “hypothesis”.",
    )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        typed = values.get("hypotheses", "")
        texts, skipped = pasting.from_text(typed)
        if file := values.get("file"):
            try:
                more, others = pasting.from_file(file.read(pasting.MAX_BYTES + 1), file.name)
            except InputError as error:
                raise forms.ValidationError({"file": str(error)}) from error
            texts, skipped = texts + more, skipped + others
        try:
            pasting.check_limits(texts)
        except InputError as error:
            raise forms.ValidationError({"hypotheses": str(error)}) from error
        lines = [" ".join(line.split()) for line in typed.splitlines() if line.strip()]
        return values | {"texts": texts, "skipped": skipped, "as_typed": texts == lines}


class PromptSetForm(forms.Form):
    name = forms.CharField(max_length=200)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, title in TITLES.items():
            self.fields[name] = forms.CharField(
                label=title, max_length=MAX_CHARACTERS, widget=forms.Textarea(attrs={"rows": 4})
            )

    def instructions(self) -> Instructions:
        texts = {field.name: self.cleaned_data[field.name] for field in fields(Instructions)}
        return Instructions(**{name: text.replace("\r\n", "\n") for name, text in texts.items()})


class SummaryForm(forms.Form):
    text = forms.CharField(
        label="Summary",
        required=False,
        max_length=10_000,
        widget=forms.Textarea(attrs={"rows": 12}),
        help_text="Save it empty to go back to the model's own summary.",
    )
