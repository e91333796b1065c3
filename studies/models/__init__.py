from studies.models.participants import Answer, Participant
from studies.models.payments import Bonus, Errand, LedgerLine, Payout, ProlificAccount
from studies.models.studies import Event, Study

__all__ = [
    "Answer",
    "Bonus",
    "Errand",
    "Event",
    "LedgerLine",
    "Participant",
    "Payout",
    "ProlificAccount",
    "Study",
]
