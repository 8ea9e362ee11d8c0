"""What a support desk wants to know about each message."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field


class Team(StrEnum):
    BILLING = "billing"
    PLATFORM = "platform"
    SECURITY = "security"
    OTHER = "other"


class Ticket(BaseModel):
    team: Team = Field(description="Which team's subject is `message` about?")
    wants_refund: bool = Field(description="Does the customer ask for money back in `message`?")
    impact: int = Field(ge=1, le=3, description="How much is the customer held up in `message`?")
    labels: list[Literal["bug", "how-to"]] = Field(description="What `message` is.")
    summary: str = Field(description="The customer's problem, in one sentence.")
