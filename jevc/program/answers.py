"""What one answer says, as a label and as text."""

from jevc.program.model import Decision
from jevc.wire.answers import Answer

Label = bool | str | int


def prediction(decision: Decision, answer: Answer) -> tuple[Label, float]:
    """What the answer says, and the probability that it gives to that."""
    if decision.kind == "noul":
        noul = answer["noul"]
        return noul >= 0.5, max(noul, 1 - noul)
    spread = answer["probabilities"]
    if decision.kind == "choice":
        return answer["choice"], spread[answer["choice"]]
    level = max(range(len(decision.criteria)), key=lambda level: spread[str(level)])
    return level, spread[str(level)]


def answer_value(decision: Decision, answer: Answer) -> str | float:
    """A mapped score is in its schema's numbers, as the spec's tests are."""
    value: str | float = answer[decision.kind]
    return value if isinstance(value, str) else value + decision.offset


def answer_text(decision: Decision, answer: Answer) -> str:
    value = answer_value(decision, answer)
    text = value if isinstance(value, str) else number_text(value)
    if decision.kind == "noul":
        return text
    return f"{text} at confidence {number_text(answer['confidence'])}"


def number_text(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")
