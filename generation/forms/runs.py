import re
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict

from generation import planning
from generation.design import Design, compose
from generation.forms.settings import SettingsForm
from generation.method.catalogue import ABLATION, FEW_SHOT, GIVEN, HYPOGENIC, METHODS, TFIDF
from generation.method.settings import MAX_SEED, PRESETS
from generation.models import Dataset
from hypoweb.errors import InputError
from hypoweb.llm.choices import endpoints_for
from hypoweb.llm.models import Endpoint
from hypoweb.papers.models import Paper

MAX_RUNS = 300
PAPERS_TICKED_AT_FIRST = 20
PAPER_SEEDS = "11376, 8271, 39660, 543, 3"  # appendix B.6
BUILT_IN = "built-in"


class LaunchForm(SettingsForm):
    """Always bound, so that there is an estimate to show. A preset replaces only the settings."""

    endpoint_field: str
    papers = forms.ModelMultipleChoiceField(
        Paper.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, dataset: Dataset, sent: MultiValueDict, asked: dict[str, str]) -> None:
        self.dataset, project = dataset, dataset.project
        self.endpoints = {str(endpoint.pk): endpoint for endpoint in endpoints_for(project)}
        self.banks = {str(bank.pk): bank for bank in project.banks.defer("hypotheses")}
        self.prompt_sets = {str(prompts.pk): prompts for prompts in project.prompt_sets.all()}
        papers = Paper.objects.filter(project=project).readable().listed()

        values = MultiValueDict({name: sent.getlist(name) for name in sent})
        if not sent:
            values.setlist("papers", [paper.pk for paper in papers[:PAPERS_TICKED_AT_FIRST]])
            values.setlist(self.endpoint_field, [next(iter(self.endpoints))])
            for name, chosen in self.first_choices(asked).items():
                values.setlist(name, chosen)
        if not sent or "preset" in sent:
            first = next(iter(self.endpoints.values()))
            endpoint = self.endpoints.get(str(values.get(self.endpoint_field)), first)
            name = str(sent.get("preset"))
            name = name if name in PRESETS else planning.usual_preset(endpoint)
            for field, value in asdict(planning.preset(name, dataset, endpoint)).items():
                values[field] = value
        super().__init__(values)
        self.fields["papers"].queryset = papers  # type: ignore[attr-defined]

    def first_choices(self, asked: dict[str, str]) -> dict[str, list[str]]:
        raise NotImplementedError

    def compose(self) -> list[Design]:
        raise NotImplementedError

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.designs = self.compose()
            except InputError as error:
                raise forms.ValidationError(str(error)) from error
        return self.cleaned_data

    def offer(
        self, field: str, options: dict[str, Any], first: tuple[str, str] | None = None
    ) -> None:
        choices = [(key, str(option)) for key, option in options.items()]
        self.fields[field].choices = [first, *choices] if first else choices  # type: ignore[attr-defined]


class RunForm(LaunchForm):
    endpoint_field = "endpoint"
    method = forms.ChoiceField(choices={name: method.label for name, method in METHODS.items()})
    endpoint = forms.ChoiceField(label="Model")
    tester = forms.ChoiceField(label="Model that tests the bank", required=False)
    bank = forms.ChoiceField(required=False)
    prompt_set = forms.ChoiceField(label="Prompts", required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.offer("endpoint", self.endpoints)
        self.offer("tester", self.endpoints, ("", "The same"))
        self.offer("bank", self.banks, ("", "Choose a bank"))
        self.offer("prompt_set", self.prompt_sets, ("", "Hypoweb's own"))
        self.chosen = METHODS.get(self.data.get("method", ""), METHODS[HYPOGENIC])

    def first_choices(self, asked: dict[str, str]) -> dict[str, list[str]]:
        return {"method": [asked.get("method", HYPOGENIC)], "bank": [asked.get("bank", "")]}

    def compose(self) -> list[Design]:
        values = self.cleaned_data
        design = compose(
            self.dataset,
            self.settings(),
            self.endpoints[values["endpoint"]],
            values["method"],
            tester=self.endpoints.get(values["tester"]) if self.chosen.generates else None,
            papers=values["papers"],
            given=self.banks.get(values["bank"]),
            prompt_set=self.prompt_sets.get(values["prompt_set"]),
        )
        return [design]


class NumbersField(forms.CharField):
    def __init__(self, lowest: int, highest: int, **options: Any) -> None:
        super().__init__(max_length=200, **options)
        self.lowest, self.highest = lowest, highest

    def clean(self, value: Any) -> list[int]:
        words = re.findall(r"[^\s,;]+", super().clean(str(value or "")))
        if not words or not all(
            w.isdecimal() and self.lowest <= int(w) <= self.highest for w in words
        ):
            raise forms.ValidationError(
                f"Enter whole numbers from {self.lowest} to {self.highest}, with commas between."
            )
        return list(dict.fromkeys(map(int, words)))


def ticks(label: str, **options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, widget=forms.CheckboxSelectMultiple, **options)


class ComparisonForm(LaunchForm):
    endpoint_field = "models"
    methods = ticks(
        "Methods",
        choices={n: m.label for n, m in METHODS.items() if n not in (FEW_SHOT, GIVEN, ABLATION)},
        required=False,
        help_text="Few-shot always runs, since the others are tested against it.",
    )
    models = ticks("Models")
    cross = forms.BooleanField(label="Also test each model's banks on the others", required=False)
    given = ticks("Banks to test as they are", required=False)
    variants = ticks("Prompts")
    seed = None  # type: ignore[assignment]
    seeds = NumbersField(0, MAX_SEED, help_text="The paper uses five.")
    bank_size = NumbersField(
        1, 100, label="Bank sizes", help_text="One or several, as in 10, 20, 30."
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.offer("models", self.endpoints)
        self.offer("given", self.banks)
        self.offer("variants", self.prompt_sets, (BUILT_IN, "Hypoweb's own"))

    def first_choices(self, asked: dict[str, str]) -> dict[str, list[str]]:
        methods = [TFIDF, "zero-shot", HYPOGENIC]
        return {"methods": methods, "variants": [BUILT_IN], "seeds": [PAPER_SEEDS]}

    def advanced(self) -> list[forms.BoundField]:
        return [field for field in super().advanced() if field.name != "bank_size"]

    def compose(self) -> list[Design]:
        values, settings = self.cleaned_data, self.settings()
        models = [self.endpoints[key] for key in values["models"]]
        pairs: list[tuple[Endpoint, Endpoint]] = [
            pair for pair in product(models, models) if values["cross"] or pair[0] == pair[1]
        ]
        entries = [(name, None) for name in METHODS if name in (FEW_SHOT, *values["methods"])]
        designs: dict[Design, None] = {}
        for (name, given), (maker, tester), variant, size, seed in product(
            [*entries, *((GIVEN, self.banks[key]) for key in values["given"])],
            pairs,
            values["variants"],
            values["bank_size"],
            values["seeds"],
        ):
            size = size if METHODS[name].generates else values["bank_size"][0]
            design = compose(
                self.dataset,
                replace(settings, bank_size=size, seed=seed),
                maker,
                name,
                tester=tester,
                papers=values["papers"],
                given=given,
                prompt_set=self.prompt_sets.get(variant),
            )
            designs[design] = None
            if len(designs) > MAX_RUNS:
                raise InputError(
                    f"That is over {MAX_RUNS} runs. Split it into several comparisons."
                )
        return list(designs)
