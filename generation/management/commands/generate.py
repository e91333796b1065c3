import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings as site
from django.core.management import CommandParser

from generation import planning, results
from generation.actions import datasets, runs
from generation.datasets import labels
from generation.datasets.recipe import OOD, POOL, SKIP, SPLITS, TEST, TRAIN, VALIDATION, Recipe
from generation.management import reading
from generation.method.settings import MAX_SEED, PACKED, PRESETS, SEPARATE
from generation.models import Dataset
from hypoweb import home
from hypoweb.commands import ReportingCommand, whole_number
from hypoweb.errors import InputError
from hypoweb.llm.choices import endpoint_named
from hypoweb.llm.defaults import default_endpoint
from hypoweb.llm.models import MAX_CONCURRENCY
from hypoweb.projects.actions import project_named
from hypoweb.projects.models import Project
from hypoweb.tabular import MAX_ROWS
from hypoweb.templatetags.figures import dollars, duration, interval, percent

ROLES = (*SPLITS, POOL, SKIP)


def pair(text: str) -> tuple[str, str]:
    value, equals, meaning = text.rpartition("=")
    if not equals or not meaning.strip():
        raise argparse.ArgumentTypeError(f"{text!r} needs the form VALUE=...")
    return value.strip(), meaning.strip()


class Command(ReportingCommand):
    help = "Generate hypotheses from a labelled file, and test them on held-out rows."

    def add_arguments(self, parser: CommandParser) -> None:
        reading.add_file_arguments(parser)
        add, rows = parser.add_argument, whole_number(1, MAX_ROWS)
        several: dict[str, Any] = {"action": "append", "default": []}
        add("--text", required=True, metavar="COL", help="a column of text; repeatable", **several)
        add("--question", required=True, metavar="Q", help="what you want to find out")
        add("--method", choices=["hypogenic"], default="hypogenic", type=str.lower)
        add("--paper", type=Path, metavar="FILE", help="not used by hypogenic", **several)
        add("--test", type=Path, metavar="FILE", help="default: a share of DATA", **several)
        add("--ood", type=Path, metavar="FILE", help="out-of-distribution rows", **several)
        add("--validation", type=Path, metavar="FILE", help="default: a share of DATA", **several)
        add("--group", default="", metavar="COL", help="rows that share a value stay in one split")
        add("--split-by", default="", metavar="COL", help="the column that --split refers to")
        add(
            "--split",
            type=pair,
            metavar="VALUE=ROLE",
            help=f"ROLE is one of {', '.join(ROLES)}; the VALUE * stands for all others",
            **several,
        )
        add(
            "--class",
            type=pair,
            dest="names",
            metavar="VALUE=NAME",
            help="as in 1=stress",
            **several,
        )
        add(
            "--collapse-spaces", action="store_true", help="make line breaks and runs of spaces one"
        )
        add("--drop-repeats", action="store_true", help="leave out held-out texts also in training")
        add("--preset", choices=PRESETS, help="default: quick on the embedded model, else paper")
        add("--train-size", type=rows, metavar="N", help="rows to train on")
        add("--test-size", type=rows, metavar="N", help="rows to score in each held-out split")
        add("--seed", type=whole_number(0, MAX_SEED), default=0, metavar="N")
        add("--judging", choices=[SEPARATE, PACKED], default=SEPARATE, type=str.lower)
        add("--endpoint", metavar="NAME", help="one from the project's Models page")
        add(
            "--concurrency",
            type=whole_number(1, MAX_CONCURRENCY),
            metavar="N",
            help="calls at once",
        )
        super().add_arguments(parser)

    def compute(self, options: argparse.Namespace) -> dict[str, Any]:
        if options.paper:
            self.warn(f"{options.method} does not use papers, so --paper is ignored.")
        home.migrate(site.HOME)
        project = project_named(options.project)
        endpoint = (
            endpoint_named(options.endpoint, project) if options.endpoint else default_endpoint()
        )
        concurrency = None if endpoint.embedded else options.concurrency
        preset_name = options.preset or planning.usual_preset(endpoint)
        train_rows = options.train_size or PRESETS[preset_name].train_size
        dataset = self._dataset(project, options, train_rows)
        preset = planning.preset(preset_name, dataset, endpoint)
        settings = replace(
            preset,
            train_size=options.train_size or preset.train_size,
            test_size=options.test_size or preset.test_size,
            seed=options.seed,
            judging=options.judging,
        )
        plan = planning.plan(dataset, settings, endpoint, concurrency)
        for split, asked in ((TRAIN, options.train_size), (TEST, options.test_size)):
            if asked and plan.sizes.get(split, 0) < asked:
                self.warn(f"The {split} split has only {plan.sizes.get(split, 0):,} rows.")
        self.tell(
            f"{endpoint}: about {plan.calls:,} calls and {duration(plan.seconds)}; "
            f"estimated cost {dollars(plan.cost_nanousd)}."
        )
        return results.summary(runs.run_here(dataset, settings, endpoint, concurrency=concurrency))

    def _dataset(self, project: Project, options: argparse.Namespace, train_rows: int) -> Dataset:
        roles = {value: role.lower() for value, role in options.split}
        if bool(roles) != bool(options.split_by):
            raise InputError("--split-by COL and --split VALUE=ROLE go together.")
        if unknown := set(roles.values()) - set(ROLES):
            raise InputError(f"--split takes a role of {', '.join(ROLES)}, not {min(unknown)}.")
        others = roles.pop("*", POOL)
        recipe = Recipe(
            text_columns=options.text,
            label_column=options.label,
            class_names=dict(options.names),
            group_column=options.group,
            split_column=options.split_by,
            split_values=roles,
            other_values=others,
            seed=options.seed,
            train_rows=train_rows,
            test_rows=options.test_size,
            collapse_spaces=options.collapse_spaces,
            drop_repeats=options.drop_repeats,
        )
        columns = [*options.text, options.label, *filter(None, [options.group, options.split_by])]
        paths = {
            POOL: [options.data],
            VALIDATION: options.validation,
            TEST: options.test,
            OOD: options.ood,
        }
        uploads = [
            reading.read(path, options, columns, self.warn, role)
            for role in paths
            for path in paths[role]
        ]
        dataset = datasets.find_or_create(project, uploads, recipe, question=options.question)

        values = {labels.identity(found["value"]) for found in dataset.classes}
        for value in recipe.class_names:
            if labels.identity(value) not in values:
                raise InputError(f"--class names “{value}”, which is not a class of the label.")
        for gone in dataset.report["left_out"]:
            self.warn(
                f"{gone['file']}: left out {len(gone['rows']):,} of its rows. {gone['reason']}."
            )
        for warning in dataset.report["warnings"]:
            self.warn(warning)
        return dataset

    def summarise(self, result: dict[str, Any]) -> Iterator[str]:
        yield "Hypotheses, with their accuracy on the training rows that selected them:"
        for h in result["hypotheses"]:
            yield f"{percent(h['accuracy']):>7} of {h['seen']:<4}{h['text']}"
        for split, scores in result["scores"].items():
            yield ""
            yield f"{SPLITS[split]}: {scores['n']:,} rows, {scores['unanswered']:,} unanswered"
            for title, name in (("accuracy", "accuracy"), ("macro-F1", "macro_f1")):
                yield (
                    f"  {title} {percent(scores[name])} (95%: {interval(scores[f'{name}_ci'])}); "
                    f"majority class {percent(scores[f'majority_{name}'])}"
                )
            yield f"  {results.verdict(scores)}"
        usage = result["usage"]
        yield ""
        yield (
            f"Run {result['run']} on {result['model']}: {usage['calls']:,} calls, "
            f"{usage['replayed']:,} replayed, {usage['prompt_tokens']:,} prompt tokens, "
            f"{duration(usage['seconds'])}, cost {dollars(usage['cost_nanousd'])}."
        )
