from generation.models.datasets import FILE_ROLES, DataFile, Dataset, Example
from generation.models.runs import Comparison, Prediction, Round, Run, Source, Step
from generation.models.side_jobs import AGREEMENT, CHECKS, EVIDENCE, BankCheck, Counterparts
from generation.models.versions import Bank, EditedSummary, PromptSet

__all__ = [
    "AGREEMENT",
    "CHECKS",
    "EVIDENCE",
    "FILE_ROLES",
    "Bank",
    "BankCheck",
    "Comparison",
    "Counterparts",
    "DataFile",
    "Dataset",
    "EditedSummary",
    "Example",
    "Prediction",
    "PromptSet",
    "Round",
    "Run",
    "Source",
    "Step",
]
