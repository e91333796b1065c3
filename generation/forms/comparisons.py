import re
from dataclasses import replace
from itertools import product
from typing import Any

from django import forms

from generation.design import Design, compose
from generation.forms.launching import LaunchForm
from generation.method.catalogue import ABLATION, FEW_SHOT, GIVEN, HYPOGENIC, METHODS, TFIDF
from generation.method.settings import MAX_SEED
from hypoweb.errors import InputError
from hypoweb.llm.models import Endpoint

MAX_RUNS = 300
PAPER_SEEDS = "11376, 8271, 39660, 543, 3"  # appendix B.6
BUILT_IN = "built-in"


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
