"""`lift --with`: the request goes to an agent's command line, and errors go back to it."""

import subprocess

from jevc.errors import JevcError
from jevc.lift.request import fenced, findings_text
from jevc.lift.response import Refused, response_text

ROUNDS = 4
RESPONSE_NAME = "<response>"
DELIVERY = "Reply with the JSON object and nothing else. Change no file: jevc applies the response."


def ask_agent(command: str, request: str) -> str:
    """The command is the user's own, so it runs in a shell, as they would type it."""
    done = subprocess.run(command, shell=True, input=request.encode(), stdout=subprocess.PIPE)
    if done.returncode:
        output = done.stdout.decode(errors="replace").strip()[-500:]
        raise JevcError(f"`{command}` ended with status {done.returncode}\n{output}".strip())
    return response_text(done.stdout, RESPONSE_NAME)


def feedback(refusal: Refused) -> str:
    """It follows the whole request again, because the agent keeps nothing between calls."""
    parts = (
        "\n\n## Your last response was refused",
        fenced(refusal.text),
        "Nothing was written. The errors:",
        fenced(findings_text(refusal.findings)),
        "Send the whole response again, corrected. Where a case fails, repair the entry unless the "
        "case misreads the prompt.",
    )
    return "\n\n".join(parts) + "\n"
