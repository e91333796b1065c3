import argparse
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from hypoweb.commands import ReportingCommand, writable, write_file
from hypoweb.errors import InputError
from metaanalysis.management import tables
from metaanalysis.method.measures import shown, span
from metaanalysis.method.pooling.analysis import Analysis
from metaanalysis.method.pooling.fitting import ERRORS, MODELS
from metaanalysis.method.pooling.moderation import regress
from metaanalysis.method.protocol import Protocol
from metaanalysis.results import plots, sentences


class Command(ReportingCommand):
    help = "Pool a table of effect sizes, or of the values to compute them from."

    def add_arguments(self, parser: CommandParser) -> None:
        tables.add_arguments(parser, needs_study=False)
        add = parser.add_argument
        add("--model", choices=MODELS, type=str.lower, help="default: what suits the table")
        add("--errors", choices=ERRORS, type=str.lower, help="default: a chosen model's own")
        for kind in plots.KINDS:
            add(f"--{kind}", dest=kind, type=writable, metavar="FILE", help=".svg, .png or .csv")
        super().add_arguments(parser)

    def compute(self, options: argparse.Namespace) -> dict[str, Any]:
        if options.model == "multilevel" and not options.study:
            raise InputError("--model multilevel needs --study COL.")
        table = tables.table_from(options, self.project(options), self.warn)
        # Asked for weights, it must not drop them because many are missing.
        weighted = bool(options.variance or options.se)
        analysis = Analysis.of(table.rows(), options.model, options.errors, weighted=weighted)
        protocol, fit, mean = table.protocol, analysis.pooled, analysis.pooled.terms[0]
        if analysis.left_out:
            self.warn(f"Rows left out for want of a variance: {len(analysis.left_out):,}.")
        for caution in sentences.cautions(analysis):
            self.warn(caution)
        self._draw(options, analysis, protocol)
        left_out, egger = [*table.left_out, *map(asdict, analysis.left_out)], analysis.egger()
        return {
            **{name: getattr(fit, name) for name in ("k", "studies", "tau2", "sigma2", "i2")},
            **{name: getattr(mean, name) for name in ("estimate", "se", "ci", "p", "df")},
            "q": fit.q and fit.q.statistic,
            "q_p": fit.q and fit.q.p,
            "tau2_ci": analysis.tau2_interval(),
            "prediction": fit.prediction,
            "egger": egger and asdict(egger),
            "left_out": sorted(left_out, key=lambda gone: gone["row"]),
            "regression": self._regression(analysis, protocol),
            "measure": protocol.measure,
            "model": analysis.model,
            "errors": analysis.errors,
            "findings": [
                f"{sentences.method(analysis)}.",
                *sentences.findings(analysis, protocol.measure),
            ],
            "table": table.pk,
        }

    def _regression(self, analysis: Analysis, protocol: Protocol) -> dict[str, Any] | None:
        if not protocol.moderators:
            return None
        found = regress(analysis, protocol.moderators)
        terms = zip(found.names, found.fit.terms, strict=True)
        return {
            "terms": [{"name": name, **asdict(term)} for name, term in terms],
            "test": found.fit.moderators and asdict(found.fit.moderators),
            "k": found.fit.k,
            "tau2": found.fit.tau2,
            "r2": found.r2,
            "left_out": list(map(asdict, found.left_out)),
        }

    def _draw(self, options: argparse.Namespace, analysis: Analysis, protocol: Protocol) -> None:
        for kind in plots.KINDS:
            if path := getattr(options, kind):
                if (form := path.suffix.lower()[1:]) not in ("svg", "png", "csv"):
                    raise InputError(f"--{kind} takes a name that ends in .svg, .png or .csv.")
                plot = plots.Plot(kind, analysis, protocol, next(iter(protocol.moderators), None))
                write_file(path, plot.file(form))

    def summarise(self, result: dict[str, Any]) -> Iterator[str]:
        yield from result["findings"]
        if regression := result["regression"]:
            yield f"Meta-regression on {regression['k']:,} rows:"
            for term in regression["terms"]:
                estimate, ci = shown(term["estimate"], result["measure"]), term["ci"]
                caution = ", from too few studies to trust" * term["shaky"]
                yield f"  {term['name']}: {estimate} ({span(ci, result['measure'])}{caution})"
        if result["left_out"]:
            yield f"Rows left out: {len(result['left_out']):,}. --json names each."
