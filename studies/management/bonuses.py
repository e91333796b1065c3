"""`hypoweb study bonuses`: what is owed, and a list of it to pay from."""

import argparse
from collections.abc import Iterator
from typing import Any

from hypoweb.commands import writable, write_file
from hypoweb.errors import InputError
from studies.actions import ledger, payouts
from studies.management.controlling import add_id, find
from studies.method.money import money
from studies.models import Payout, Study
from studies.models.payments import PayoutMethod
from studies.results import bonus_totals, differences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_id(parser)
    parser.add_argument(
        "--out",
        type=writable,
        metavar="FILE",
        help="write a new list of the unpaid bonuses to this file",
    )
    parser.add_argument(
        "--others", action="store_true", help="list the participants who did not come from Prolific"
    )


def compute(options: argparse.Namespace) -> dict[str, Any]:
    study, payout = find(options.id, to_change=bool(options.out)), None
    ledger.mark_interrupted_payouts(study)
    if options.out:
        if options.out.exists():
            raise InputError(f"{options.out} exists, and may be an unpaid list. Name a new file.")
        payout = payouts.export(
            study, PayoutMethod.OTHER_LIST if options.others else PayoutMethod.LIST, by=None
        )
        try:
            write_file(options.out, payouts.as_file(payout))
        except InputError as error:
            where = f"List {payout.pk} was still made. Download it from the study's Payments tab."
            raise InputError(f"{error} {where}") from error
    currency, totals = study.design.pay.currency, bonus_totals.totals(study)
    return {
        "currency": currency,
        "totals": totals,
        "listed_cents": payout.cents if payout else 0,
        "warnings": _warnings(study, payout),
    }


def _warnings(study: Study, payout: Payout | None) -> list[str]:
    found = [one.sentence for one in differences.unexplained_payments(study)]
    to_pay = payout.held.all() if payout else bonus_totals.payable(study)
    if risk := payouts.risk_after_erasing(study, to_pay):
        found.append(risk)
    if age := payouts.age_of_reading(study, to_pay):
        then = ", and then download this list again from the Payments tab" if payout else ""
        command = f"hypoweb study control {study.pk} --read-back"
        found.append(f"{age} Before you pay, run `{command}`{then}.")
    return found


def summarise(result: dict[str, Any]) -> Iterator[str]:
    if result["listed_cents"]:
        yield f"Listed {money(result['listed_cents'], result['currency'])}."
    for state, total in result["totals"].items():
        yield f"{money(total['cents'], result['currency']):>12}{total['people']:>7,}  {state}"
