"""The order of a participant's pages."""

from collections.abc import Sequence
from typing import NamedTuple

from studies.method.design import Design, Utility

SCREENING, COMPREHENSION, INSTRUCTIONS = "screening", "comprehension", "instructions"
ITEM, CHECK, HELPFULNESS, SURVEY = "item", "check", "helpfulness", "survey"


class Step(NamedTuple):
    page: str
    number: int = 0  # of the item or check


def hypotheses_for(design: Design, arm: int | None) -> tuple[str, ...]:
    return design.arms[arm].hypotheses if isinstance(design, Utility) and arm is not None else ()


def opening_step(design: Design, position: int) -> Step:
    """Before a place is given: screening once, then comprehension until it is passed."""
    return Step(SCREENING if design.screening and position == 0 else COMPREHENSION)


def tries_left(design: Design, position: int) -> int:
    """At the comprehension check, for someone who has answered `position` pages."""
    return design.rules.comprehension_tries - position + bool(design.screening)


def working_steps(design: Design, arm: int | None, plan: Sequence[Step]) -> list[Step]:
    """From being given a place to the end."""
    steps = [Step(INSTRUCTIONS), *(Step(*step) for step in plan)]
    if hypotheses_for(design, arm):
        steps.append(Step(HELPFULNESS))
    if design.survey:
        steps.append(Step(SURVEY))
    return steps
