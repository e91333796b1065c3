"""A run's result, in the shapes that pages, commands and downloads share."""

from typing import Any

from generation.datasets.recipe import SPLITS
from generation.method.scores import wilson
from generation.models import Run
from hypoweb.tabular import write_csv

FORMAT_VERSION = 1
PREDICTION_COLUMNS = ("split", "file", "row", "label", "predicted", "correct", "reasoning")


def hypotheses(bank: list[dict[str, Any]]) -> list[dict[str, Any]]:
    described = []
    for hypothesis in bank:
        accuracy = hypothesis["correct"] / hypothesis["seen"]
        bounds = wilson(accuracy, hypothesis["seen"])
        described.append(hypothesis | {"accuracy": accuracy, "accuracy_ci": list(bounds)})
    return described


def scores(run: Run) -> dict[str, dict[str, Any]]:
    return {split: run.scores[split] for split in SPLITS if split in run.scores}


def verdict(split_scores: dict[str, Any]) -> str:
    low, high = split_scores["accuracy_ci"]
    guess = f"always answering “{split_scores['majority_class']}”"
    if low > split_scores["majority_accuracy"]:
        return f"Better than {guess}."
    if high < split_scores["majority_accuracy"]:
        return f"Worse than {guess}."
    return f"Not shown to be better than {guess}."


def summary(run: Run) -> dict[str, Any]:
    meter, dataset = run.job.meters.get(), run.dataset
    return {
        "format_version": FORMAT_VERSION,
        "run": run.pk,
        "method": run.method,
        "model": meter.model,
        "dataset": dataset.name,
        "synthetic": dataset.synthetic,
        "question": dataset.question,
        "classes": dataset.classes,
        "recipe": dataset.recipe,
        "warnings": dataset.report["warnings"],
        "settings": run.options,
        "hypotheses": hypotheses(run.bank),
        "scores": scores(run),
        "usage": {
            "calls": meter.sent,
            "replayed": meter.replayed,
            "unanswered": meter.unanswered,
            "prompt_tokens": meter.prompt_tokens,
            "completion_tokens": meter.completion_tokens,
            "cost_nanousd": meter.known_cost_nanousd,
            "seconds": round(run.job.worked_seconds, 1),
        },
    }


def predictions(run: Run) -> list[dict[str, Any]]:
    return [
        {
            "split": prediction.example.split,
            "file": prediction.example.file,
            "row": prediction.example.row,
            "label": prediction.example.label,
            "predicted": prediction.label,
            "correct": int(prediction.correct),
            "reasoning": prediction.reasoning,
            "texts": dict(zip(run.dataset.columns, prediction.example.texts, strict=True)),
        }
        for prediction in run.predictions.select_related("example")
    ]


def predictions_csv(run: Run) -> bytes:
    texts = [
        f"text: {name}" if name.casefold() in PREDICTION_COLUMNS else name
        for name in run.dataset.columns
    ]
    rows = (
        [*(row[name] for name in PREDICTION_COLUMNS), *row["texts"].values()]
        for row in predictions(run)
    )
    return write_csv([*PREDICTION_COLUMNS, *texts], rows)


def hypotheses_csv(run: Run) -> bytes:
    rows = (
        [h["text"], h["accuracy"], *h["accuracy_ci"], h["correct"], h["seen"], h["unanswered"]]
        for h in hypotheses(run.bank)
    )
    columns = ["hypothesis", "training_accuracy", "low", "high", "correct", "seen", "unanswered"]
    return write_csv(columns, rows)


def scores_csv(run: Run) -> bytes:
    measures = ("accuracy", "macro_f1")
    rows = (
        [split, name, s[name], *s[f"{name}_ci"], s[f"majority_{name}"], s["n"], s["unanswered"]]
        for split, s in scores(run).items()
        for name in measures
    )
    columns = ["split", "measure", "value", "low", "high", "majority", "n", "unanswered"]
    return write_csv(columns, rows)
