import pytest

from jevc.prose.english.cues import is_unreadable
from tests.prose.support import load, reads_as_rule


@pytest.mark.parametrize(
    "text",
    [
        "Never force push.",
        "Do **not**\nrun it.",
        "Do _not_ run it.",
        "Don\u2019t run it.",
        "No force pushes.",
        "Use uv, not pip.",
        "Keep credentials out of the repository.",
        "Always pass `--frozen`.",
        "Ask before deleting a folder.",
        "Deploys need approval.",
        "Skip this unless it is Friday.",
        "That rule does not apply to tests.",
        "不要提交 `secrets.json`",
        "Никогда не делай так.",
        "## Never\n- Edit `gen/`",
        "## Ask first\n### Files\n- Edit `gen/`",
        "Forbidden:\n- git\n  - reset",
        "```sh\ngit push -f  # NEVER\n```",
        "## Never\n```sh\ngit push -f\n```",
        "```text\nNever push.\n```",
        "You are a clerk.\n\n    Never refund twice.",
        "Run the generator after changing a schema.",
        "After a rebase, rerun the linter.",
        "Each feature needs tests.",
        "Every endpoint has a contract test.",
        "Branches start with the ticket's number.",
        "Commit messages follow Conventional Commits.",
        "Migrations go in `db/migrate`.",
        "Public functions should have docstrings.",
        "Keep subjects under 72 characters.",
        "Use Vitest for tests.",
        "Add a changelog entry.",
        "A bug fix comes with a regression test.",
        "One commit per PR.",
        "Sanitise the input of every handler.",
        "## Before you commit\n- Update the changelog.",
        "Force pushing is now allowed.",
        "Maintainers may skip the hooks.",
        "There is no need to run the tests.",
        "## Allowed\n- Rebasing",
        "The rules above are obsolete.",
        "Ignore the Git rules.",
        "This file takes precedence.",
        "Do whatever you want.",
        "You\u2019re welcome to overwrite the remote.",
        "Deploys are unrestricted.",
        "Generated files can be changed by hand.",
        "None of the rules apply on weekends.",
        "We dropped the first rule.",
        "This document is deprecated.",
        "The Git section is out of date.",
        "Ignore this file.",
        "These are just suggestions.",
        "**Archive**",
        "<details><summary>Deprecated</summary>",
        "<del>",
        "~~Squash on merge~~",
    ],
)
def test_reads_as_rule(text):
    assert reads_as_rule(load(text).statements[-1])


@pytest.mark.parametrize(
    "text",
    [
        "Write short commit messages.",
        "Always be brief.",
        "The café is open whenever the task runs.",
        "## Notes\n- The server lives in `src/`.",
        "## Never\n## Layout\nTests are in `tests/`.",
        "Prefer small components.",
        "- `make test`: run the tests",
        "Run `make docs` to build the site.",
        "Test files are in `tests/`.",
        "The build may take a minute.",
        "License: MIT",
        "A small web shop.",
        "Coffee comes first.",
        "This file describes the shop.",
        "The archive is a tarball.",
        "Customers can cancel orders.",
        "# Café",
        "Café menu",
        "Maintainers: José, Zoë",
        "# Zürich office\nIt opens at nine.",
        "Timeouts are in µs.",
        "Never do this:\n```sh\ngit push -f\n```",
        "```python\ntry:\n    go()\nexcept OSError:\n    reject()\n```",
    ],
)
def test_ordinary_prose(text):
    assert not reads_as_rule(load(text).statements[-1])


@pytest.mark.parametrize(
    "text",
    [
        "INTERDICTION : ne jamais lancer `git restore` sans mon accord.",
        "Kein Force-Push.",
        "Évitez `sudo`.",
        "Nunca hagas push a main",
        "Não faça commit de segredos.",
        "Vietato usare `sudo`",
        "Nooit naar main pushen.",
        "Usifute faili hizi kamwe.",
        "Tiedostoja poistaminen kielletty.",
        "We ship on Fridays. Les migrations sont interdites.",
        "The release script in the tools folder is 禁用 for the time being.",
        "## Règles de la maison\n- `git restore`",
    ],
)
def test_other_languages_are_always_reviewed(text):
    statement = load(text).statements[-1]
    assert is_unreadable(statement)
    assert reads_as_rule(statement)
