"""What a review asks, and the moderators that may change the answer."""

from typing import Annotated, Literal

from pydantic import Field

from hypoweb.documents import Document

Text = Annotated[str, Field(min_length=1)]
Measure = Literal[
    "log_response_ratio",
    "hedges_g",
    "mean_difference",
    "log_risk_ratio",
    "log_odds_ratio",
    "risk_difference",
    "fisher_z",
    "other",  # given effects on a scale of their own
]


class Moderator(Document):
    name: Text
    kind: Literal["category", "number", "text"] = "category"  # text is kept but never searched
    values: tuple[Text, ...] = ()  # a category's; with none, any value is allowed
    synonyms: dict[Text, tuple[Text, ...]] = {}  # by value
    cut_points: tuple[float, ...] = ()  # a number's; with none, its quartiles over studies
    guidance: str = ""


class Protocol(Document):
    question: Text
    treatment: Text
    control: Text
    outcome: Text
    measure: Measure
    direction: Literal["higher", "lower", "both"] = "higher"  # what discovery looks for
    moderators: tuple[Moderator, ...] = ()
