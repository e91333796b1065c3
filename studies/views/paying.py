"""The bonus ledger, and lists to pay from."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from hypoweb.errors import InputError
from hypoweb.projects.access import MemberRequest, for_role
from hypoweb.projects.models import Project, Role
from hypoweb.views import download, paginate
from studies.actions import disclosing, ledger, payouts, prolific_jobs, restoring
from studies.jobs.prolific.listing import can_pay_screen_outs
from studies.models import Payout, Study
from studies.models.participants import APPROVED, AWAITING_REVIEW, LAPSED, Progress
from studies.models.payments import NOT_OWED, PayoutMethod, PayoutStatus
from studies.results import bonus_totals, differences

LISTS = (PayoutMethod.LIST, PayoutMethod.OTHER_LIST)


@for_role(Role.RESEARCHER)
def payments(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=study_id)
    if study.imported:
        messages.info(request, "This study was imported, so nobody is paid for it here.")
        return redirect(study)
    ledger.mark_interrupted_payouts(study)
    quotes = list(payouts.quotes(study))
    begun = study.payouts.exclude(stage=PayoutStatus.QUOTED).exclude(
        stage=PayoutStatus.VOID, way=PayoutMethod.API, sent_at=None
    )
    context = {
        "study": study,
        "pay": study.design.pay,
        "has_bonuses": study.design.pay.bonus_cents or bonus_totals.bonuses(study).exists(),
        "totals": bonus_totals.totals(study),
        "lists": {way: bonus_totals.total(payouts.to_list(study, way)) for way in LISTS},
        "age_of_reading": payouts.age_of_reading(study, bonus_totals.payable(study)),
        "page": paginate(request, begun.annotate(people=Count("bonuses")).order_by("-pk")),
        "withheld": study.participants.exclude(withheld_for=""),
        "account": prolific_jobs.account_of(study),
        "prolific_job": study.prolific_jobs.select_related("job").first(),
        **_submissions(study),
        **_after_a_restore(study),
        "quotes": quotes,
        "quoted": {
            "people": len(
                {bonus.participant_id for quote in quotes for bonus in quote.bonuses.all()}
            ),
            "cents": sum(quote.cents for quote in quotes),
            "charge": sum(quote.charge_cents or 0 for quote in quotes),
        },
    }
    return render(request, "studies/paying/payments.html", context)


def _submissions(study: Study) -> dict[str, Any]:
    design, finishers = study.design, prolific_jobs.finishers(study)
    waiting = list(prolific_jobs.to_approve(study).values_list("pk", flat=True))
    lapsed = list(prolific_jobs.lapsed(study).values_list("pk", flat=True))
    screened_out = list(prolific_jobs.screened_out_unpaid(study))
    listed_elsewhere = ["", APPROVED, AWAITING_REVIEW, *LAPSED]
    # Erasing someone, or withholding their bonus, does not take an approval back.
    approved = study.participants.filter(recruiter_status=APPROVED, progress=Progress.FINISHED)
    reading = differences.last_reading(study)
    return {
        "reading": reading,
        "status": reading and differences.in_words(reading.status),
        "can_pay_screen_outs": can_pay_screen_outs(design),
        "approved": approved.count(),
        "unread": finishers.filter(recruiter_status="").count(),
        "unpaid": finishers.exclude(recruiter_status__in=listed_elsewhere),
        "waiting": waiting,
        "rewards": len(waiting) * design.pay.reward_cents,
        "lapsed": lapsed,
        "lapsed_rewards": len(lapsed) * design.pay.reward_cents,
        "screened_out": screened_out,
        "not_yet_returned": prolific_jobs.screened_out(study).count() - len(screened_out),
    }


def _after_a_restore(study: Study) -> dict[str, Any]:
    restores = study.events.filter(what=restoring.RESTORED)
    unread = prolific_jobs.is_linked(study) and restoring.unchecked(study, PayoutMethod.API)
    return {
        "restore": restores.last(),
        "must_read_back": unread,
        "to_check": restoring.to_check_by_hand(study).select_related("participant"),
        "just_restored": restores.filter(at__gt=timezone.now() - differences.TIME_TO_SHOW).exists(),
    }


@for_role(Role.RESEARCHER)
@require_POST
def export(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=study_id)
    way = (
        PayoutMethod.OTHER_LIST
        if request.POST.get("way") == PayoutMethod.OTHER_LIST
        else PayoutMethod.LIST
    )
    try:
        return redirect(payouts.export(study, way, by=request.user))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("study_payments", project.pk, study.pk)


@for_role(Role.RESEARCHER)
def payout(request: MemberRequest, project: Project, study_id: int, payout_id: int) -> HttpResponse:
    found = get_object_or_404(Payout, pk=payout_id, study=study_id, study__project=project)
    if request.method == "POST":
        try:
            if "sure" not in request.POST:
                raise InputError("Tick the box to confirm that you have checked.")
            payouts.settle(found, paid="paid" in request.POST, by=request.user)
        except InputError as error:
            messages.error(request, str(error))
        return redirect(found)
    may_be_paid = found.stage == PayoutStatus.LISTED and not restoring.unchecked(
        found.study, found.way
    )
    if "download" in request.GET:
        if not may_be_paid:
            raise Http404
        name = f"study-{study_id}-bonuses-{found.pk}.csv"
        return download(payouts.as_file(found), name=name, content_type="text/csv")
    context = {"study": found.study, "payout": found, "people": found.bonuses.count()}
    left = found.held.exclude(state__in=NOT_OWED)
    context["left"] = bonus_totals.total(left)
    context["may_be_paid"] = may_be_paid
    if may_be_paid:
        context["risk_after_erasing"] = payouts.risk_after_erasing(found.study, left)
    if may_be_paid and found.way == PayoutMethod.LIST:
        context["lines"] = payouts.as_file(found).decode()
        context["age_of_reading"] = payouts.age_of_reading(found.study, left)
        in_doubt = left.filter(participant__in=list(bonus_totals.unexplained(found.study)))
        context["in_doubt"] = in_doubt.select_related("participant")
    return render(request, "studies/paying/payout.html", context)


@for_role(Role.RESEARCHER)
@require_POST
def export_ledger(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=study_id)
    content = disclosing.export_ledger(study, by=request.user)
    return download(content, name=f"study-{study.pk}-ledger.csv", content_type="text/csv")
