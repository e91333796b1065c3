from dataclasses import fields

from django import forms

from generation.method.settings import MAX_SEED, PACKED, SEPARATE, Settings
from hypoweb.tabular import MAX_ROWS


def count_field(label: str, highest: int, help_text: str = "", lowest: int = 1) -> forms.Field:
    return forms.IntegerField(label=label, min_value=lowest, max_value=highest, help_text=help_text)


class SettingsForm(forms.Form):
    train_size = count_field("Training rows", MAX_ROWS, lowest=2)
    test_size = count_field("Test rows", MAX_ROWS, "At most. Also applies out of distribution.")
    seed = count_field("Seed", MAX_SEED, lowest=0)

    initial_rows = count_field("Rows behind the first bank", 200, "num_init")
    bank_size = count_field("Hypotheses kept", 100, "H_max")
    top_k = count_field("Hypotheses tried on each row", 100, "k")
    pool_size = count_field("Wrong rows before an update", 200, "w_max")
    per_update = count_field("Hypotheses per update", 50)
    alpha = forms.FloatField(label="Exploration", min_value=0, max_value=10, help_text="α")
    wrong_scale = forms.FloatField(
        label="Final wrong share",
        min_value=0,
        max_value=1,
        help_text="w_hyp rises from 0 to this share of k.",
    )
    refine_rounds = count_field("Rounds of refinement", 20, "HypoRefine's N_refine", lowest=0)
    cue_rounds = count_field("Rounds of cues", 20)
    shots = count_field("Examples for few-shot", 100)
    ablation_size = count_field("Validation rows for ablation", MAX_ROWS)
    validation_size = count_field("Validation rows to score", MAX_ROWS, lowest=0)
    temperature = forms.FloatField(min_value=0, max_value=2)
    max_tokens = count_field("Most tokens in a reply", 200_000, "Includes thinking.", lowest=16)
    judging = forms.ChoiceField(
        choices={SEPARATE: "Separate (the paper's)", PACKED: "Packed (one call a row)"}
    )
    boost = forms.BooleanField(label="Make hypotheses from papers more specific", required=False)
    brief_reasoning = forms.BooleanField(label="Ask for one-sentence reasoning", required=False)

    def advanced(self) -> list[forms.BoundField]:
        return [self[name] for name in list(SettingsForm.base_fields)[3:] if name in self.fields]

    def settings(self) -> Settings:
        names = [field.name for field in fields(Settings) if field.name in self.fields]
        return Settings(**{name: self.cleaned_data[name] for name in names})
