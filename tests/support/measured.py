"""A small project with a recording. The answers come from the stub, so they are made up."""

SPEC = "m.jevc.yaml"
RECORDING = "m.recording.jsonl"
TEXT = """\
version: 1
model: jev-1.14.0
cases: cases.yaml
recording: m.recording.jsonl
decisions:
  risky:
    kind: noul
    instructions: Is `text` risky?
    then: deny
  team:
    kind: choice
    instructions: Which team owns `text`?
    criteria: {web: The site., other: Anything else.}
rules:
  on_web: {when: {team: web}, then: ask}
"""


def answers(id, question, state, risky=0.9):
    """Case n is risky if n is odd, and is the web team's if n is 0."""
    number = int(state["text"].split()[-1])
    return ("other" if number else "web") if id == "team" else risky if number % 2 else 0.1


def write(project, count=12, more=""):
    project.write(SPEC, TEXT + more)
    verdicts = ("deny" if n % 2 else "allow" if n else "ask" for n in range(count))
    lines = (
        f"  - id: c{n}\n    state: {{text: note {n}}}\n    verdict: {verdict}\n"
        f"    labels: {{risky: {str(bool(n % 2)).lower()}}}\n"
        for n, verdict in enumerate(verdicts)
    )
    project.write("cases.yaml", "cases:\n" + "".join(lines))
    project.ok("compile")
