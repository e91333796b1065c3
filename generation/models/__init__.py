from generation.models.datasets import FILE_ROLES, DataFile, Dataset, Example
from generation.models.runs import Comparison, Prediction, Round, Run, Source, Step
from generation.models.versions import Bank, EditedSummary, PromptSet

__all__ = [
    "FILE_ROLES",
    "Bank",
    "Comparison",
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
