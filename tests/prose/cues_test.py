import pytest

from jevc.prose.english.cues import reads_as_rule
from tests.prose.support import load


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
    ],
)
def test_ordinary_prose(text):
    assert not reads_as_rule(load(text).statements[-1])
