"""Where each person stands. One expression decides it, so that nobody is counted twice."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Q, QuerySet, TextChoices, Value, When
from django.utils import timezone

from studies.models import Answer, Study
from studies.models.participants import Fault, Mode, Page, Progress


class Standing(TextChoices):
    """In the order in which people drop out."""

    STARTING = "starting", "Incomplete: on the opening pages"
    NEVER_ASSIGNED = "never_assigned", "Incomplete: left on the opening pages"
    SCREENED_OUT = "screened_out", "Screened out"
    NOT_UNDERSTOOD = "not_understood", "Failed the comprehension check"
    NO_PLACE = "no_place", "No place was left"
    WORKING = "working", "Incomplete: still working"
    RELEASED = "released", "Incomplete: left, says the recruiter"
    ABANDONED = "abandoned", "Incomplete: past the time limit"
    TIMED_OUT = "timed_out", "Finished late"
    TOO_FAST = "too_fast", "Finished too fast"
    FAILED_CHECKS = "failed_checks", "Failed attention checks"
    EXCLUDED = "excluded", "Excluded by a researcher"
    WITHDRAWN = "withdrawn", "Withdrew"
    ERASED = "erased", "Erased"
    USABLE = "usable", "In the analysis"
    TEST = "test", "Test entry, never counted"


def with_standing(study: Study) -> QuerySet[Any]:
    """Everyone but previews, each with a `standing`: the first of these that applies."""
    now = timezone.now()
    in_time = Q(deadline__gt=now, released_at=None)
    conditions = {
        Standing.TEST: Q(mode=Mode.TEST),
        Standing.WITHDRAWN: Q(withdrawn_at__isnull=False),
        Standing.ERASED: Q(erased_at__isnull=False),
        **{Standing(fault): Q(fault=fault) for fault in Fault.values},
        Standing.EXCLUDED: ~Q(excluded_for=""),
        Standing.USABLE: Q(progress=Progress.FINISHED),
        Standing.SCREENED_OUT: Q(progress=Progress.SCREENED_OUT),
        Standing.NOT_UNDERSTOOD: Q(progress=Progress.NOT_UNDERSTOOD),
        Standing.NO_PLACE: Q(progress=Progress.NO_PLACE),
        Standing.STARTING: Q(progress=Progress.CONSENTED) & in_time,
        Standing.NEVER_ASSIGNED: Q(progress=Progress.CONSENTED),
        Standing.WORKING: in_time,
        Standing.RELEASED: Q(released_at__isnull=False),
    }
    cases = [When(condition, then=Value(name.value)) for name, condition in conditions.items()]
    standing = Case(*cases, default=Value(Standing.ABANDONED.value))
    return study.participants.exclude(mode=Mode.PREVIEW).annotate(standing=standing)


@dataclass(frozen=True)
class Line:
    standing: str
    label: str
    arms: list[int]
    unassigned: int
    total: int


@dataclass(frozen=True)
class Flow:
    arm_names: list[str]
    started: Line
    completed: Line  # reached the end, whatever came of it
    lines: list[Line]  # these add up to `started`; the last is those in the analysis
    tests: int

    @property
    def usable(self) -> Line:
        return self.lines[-1]

    def count(self, *standings: Standing) -> int:
        return sum(line.total for line in self.lines if line.standing in standings)


def flow(study: Study) -> Flow:
    """One query, and no answer is read, so that a page can ask every few seconds."""
    names = study.design.arm_names
    groups = with_standing(study).values_list("standing", "progress", "arm").order_by()
    standings: dict[str, Counter[int | None]] = {name: Counter() for name in Standing.values}
    completed: Counter[int | None] = Counter()
    for standing, progress, arm, count in groups.annotate(count=Count("pk")):
        standings[standing][arm] += count
        if progress == Progress.FINISHED and standing != Standing.TEST:
            completed[arm] += count
    tests = standings.pop(Standing.TEST).total()

    def line(name: str, label: str, counts: Counter[int | None]) -> Line:
        arms = [counts[arm] for arm in range(len(names))]
        return Line(name, label, arms, counts[None], counts.total())

    return Flow(
        arm_names=names,
        started=line("", "Consented", sum(standings.values(), Counter())),
        completed=line("", "Reached the end", completed),
        lines=[
            line(name, Standing(name).label, counts)
            for name, counts in standings.items()
            if counts or name == Standing.USABLE
        ],
        tests=tests,
    )


def answers(study: Study) -> QuerySet[Answer]:
    """All that may be shown or exported: none from a preview, a test or someone who withdrew."""
    people = study.participants.live().filter(withdrawn_at=None, erased_at=None)
    return Answer.objects.filter(participant__in=people)


def count_answers(study: Study) -> int:
    return answers(study).filter(page=Page.ITEM).count()
