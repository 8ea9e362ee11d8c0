"""A help desk's router. The program answers first, and the LLM only when the program is unsure."""

from collections.abc import Callable
from textwrap import dedent

from router import wiring

PROMPT = dedent("""\
    Route each support message to one team.

    - If the customer asks for money back, answer refunds, whatever the subject.
    - Payments, invoices and prices go to billing.
    - Errors, crashes and slowness go to technical.
    - Signing in, passwords and user access go to account.
    - Everything else goes to other.
    """)


def route(message: str, complete: Callable[[str, str], str]) -> str:
    """`complete(system, user)` is the LLM call that used to route every message."""
    outcome = wiring.run(message, escalate=lambda state, result: complete(PROMPT, state))
    return outcome.escalation or outcome.verdict
