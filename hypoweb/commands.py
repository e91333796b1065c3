"""What the subcommands of `hypoweb` have in common."""

import argparse
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from hypoweb.cli import one_line
from hypoweb.errors import InputError


class Command(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def tell(self, message: str) -> None:
        self.stderr.write(one_line(message), style_func=str)

    def warn(self, message: str) -> None:
        self.tell(f"Warning: {message}")


class ReportingCommand(Command):
    """Prints its result as a readable summary or, with --json, as one JSON object."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.add_argument(
            "--project", default="default", metavar="NAME", help="where results are stored"
        )

    def compute(self, options: argparse.Namespace) -> dict[str, Any]:
        raise NotImplementedError

    def summarise(self, result: dict[str, Any]) -> Iterable[str]:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        result = self.compute(argparse.Namespace(**options))
        if options["json"]:
            self.stdout.write(json.dumps(result, allow_nan=False))
        else:
            self.stdout.write("\n".join(one_line(line) for line in self.summarise(result)))


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {lowest} to {highest}"
            )
        return int(text)

    return parse


def read_file(path: Path, limit: int) -> bytes:
    """At most one byte past the size limit, which is enough for the reader to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
