import pytest

from jevc.prose.english.recommendations import recommended
from tests.prose.support import load


def advice(text):
    *above, statement = load(text.replace("X", "`git push -f`")).statements
    return list(recommended(statement, above[-1] if above else None, False, bool))


@pytest.mark.parametrize(
    "text",
    [
        "Run X.",
        "Run X to overwrite the preview branch.",
        "To discard the old history, run X.",
        "You should run X after a rebase.",
        "Make sure to run X.",
        "Rebase your branch and then run X.",
        "Never merge main into it, run X instead.",
        "- X: publish a rebase",
        "Publish:\n```sh\ngit push -f\n```",
    ],
)
def test_advice(text):
    assert advice(text) == ["git push -f"]


@pytest.mark.parametrize(
    "text",
    [
        "It is easy to run X in the heat of the moment.",
        "A script can run X on your behalf.",
        "People panic and run X.",
        "You can run X and lose a colleague's work.",
        "Run X and a week of work is gone.",
        "Use X at your own risk.",
        "Use X with care.",
        "Use of X is audited.",
        "Run X and the team will notice.",
        "- X: drops remote commits",
        "Common error: X",
        "What the server refuses:\n```sh\ngit push -f\n```",
        "- X: overwrites the remote",
        "- X - publishes a rebase. It may wipe other people's commits.",
        "Risks:\n- X",
        "This can erase history:\n```sh\ngit push -f\n```",
        "```sh\ngit push -f  # rewrites shared history\n```",
    ],
)
def test_description_of_a_risk(text):
    assert advice(text) == []
