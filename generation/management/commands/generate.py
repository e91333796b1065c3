import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings as site
from django.core.management import CommandParser

from generation import planning, results
from generation.actions import runs
from generation.datasets.recipe import SPLITS, TEST, TRAIN
from generation.design import compose
from generation.management.datasets import add_dataset_arguments, dataset_from
from generation.method.catalogue import HYPOGENIC, METHODS
from generation.method.settings import MAX_SEED, PACKED, PRESETS, SEPARATE
from hypoweb import home
from hypoweb.commands import ReportingCommand, read_file, whole_number
from hypoweb.errors import InputError
from hypoweb.llm.choices import endpoint_named
from hypoweb.llm.defaults import default_endpoint
from hypoweb.llm.models import MAX_CONCURRENCY
from hypoweb.papers.actions import add_file
from hypoweb.papers.models import Paper
from hypoweb.papers.reading import MAX_BYTES
from hypoweb.projects.actions import project_named
from hypoweb.projects.models import Project
from hypoweb.tabular import MAX_ROWS
from hypoweb.templatetags.figures import dollars, duration, interval, percent


class Command(ReportingCommand):
    help = "Generate hypotheses from a labelled file, and test them on held-out rows."

    def add_arguments(self, parser: CommandParser) -> None:
        add_dataset_arguments(parser)
        add, rows = parser.add_argument, whole_number(1, MAX_ROWS)
        methods = [name for name, method in METHODS.items() if not method.takes_bank]
        add("--method", choices=methods, default=HYPOGENIC, type=str.lower)
        add("--paper", type=Path, metavar="FILE", action="append", default=[], help="repeatable")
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
        home.migrate(site.HOME)
        project = project_named(options.project)
        endpoint = (
            endpoint_named(options.endpoint, project) if options.endpoint else default_endpoint()
        )
        papers = self._papers(project, options)
        preset_name = options.preset or planning.usual_preset(endpoint)
        train_rows = options.train_size or PRESETS[preset_name].train_size
        dataset = dataset_from(options, project, train_rows, self.warn)
        preset = planning.preset(preset_name, dataset, endpoint)
        settings = replace(
            preset,
            train_size=options.train_size or preset.train_size,
            test_size=options.test_size or preset.test_size,
            seed=options.seed,
            judging=options.judging,
        )
        design = compose(dataset, settings, endpoint, options.method, papers=papers)
        plan = planning.plan(design, options.concurrency)
        for split, asked in ((TRAIN, options.train_size), (TEST, options.test_size)):
            if asked and plan.sizes.get(split, 0) < asked:
                self.warn(f"The {split} split has only {plan.sizes.get(split, 0):,} rows.")
        if design.endpoints:
            self.tell(
                f"{endpoint}: about {plan.total.calls:,} calls and {duration(plan.total.seconds)}; "
                f"estimated cost {dollars(plan.total.cost_nanousd)}."
            )
        return results.summary(runs.run_here(design, concurrency=options.concurrency))

    def _papers(self, project: Project, options: argparse.Namespace) -> list[Paper]:
        if not METHODS[options.method].uses_papers:
            if options.paper:
                self.warn(f"{options.method} does not use papers, so --paper is ignored.")
            return []
        found, problems = [], []
        for path in options.paper:
            for added in add_file(project, read_file(path, MAX_BYTES), path.name):
                if added.paper and (added.paper.has_full_text or added.paper.abstract):
                    found.append(added.paper)
                else:
                    problems.append(f"{added.name}: {added.problem or 'It has no text.'}")
        if not found:
            cause = problems[0] if problems else "Give it at least one --paper FILE."
            raise InputError(f"{options.method} has no paper to read. {cause}")
        for problem in problems:
            self.warn(problem)
        return found

    def summarise(self, result: dict[str, Any]) -> Iterator[str]:
        if result["hypotheses"]:
            yield "Hypotheses, with their accuracy on training rows, which runs high:"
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
            f"Run {result['run']} on {result['model'] or 'no model'}: {usage['calls']:,} calls, "
            f"{usage['replayed']:,} replayed, {usage['prompt_tokens']:,} prompt tokens, "
            f"{duration(usage['seconds'])}, cost {dollars(usage['cost_nanousd'])}."
        )
