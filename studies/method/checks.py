"""Attention checks: an explicit instruction in place of an item's text, as Prolific allows."""

from collections.abc import Sequence


def option_asked(number: int, options: Sequence[str]) -> int:
    """It differs from check to check and starts at the second, so no fixed habit passes."""
    return (number + 1) % len(options)


def instruction(option: str, *, questions: int) -> str:
    where = "as your answer" if questions == 1 else "for every question"
    return f"To show that you are reading with care, please choose “{option}” {where} below."
