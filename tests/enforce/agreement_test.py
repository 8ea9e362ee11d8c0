"""The staged change, the branch and the same change written as a case get one verdict."""

import json
import random

import pytest

from tests.support.ruled import SPEC, with_message

PATHS = ("src/a.py", "src/b c.py", "tests/b_test.py", "tests/a_test.py", "vendor/\xe9.py", "d.txt")
LINES = ("except:", "    except:", "except OSError:", "def test_a():", "def test_b():", "", "x = 1")
MESSAGES = (*["Fix"] * 7, "Fix\n\nCo-authored-by: Claude")


def random_text(rng, path):
    """Most of it is the file's own, so that git takes no two files for a rename."""
    lines = rng.choices(LINES, weights=(1, 1, 4, 2, 2, 2, 4), k=rng.randrange(5))
    return "\n".join([f"# {path * 30}", *lines]) + rng.choice(("", "\n"))


def verdict(project, *args):
    findings = json.loads(project.jevc("enforce", "--format", "json", *args).out)["diagnostics"]
    given = {finding["verdict"] for finding in findings if finding["severity"] == "error"}
    return next(filter(given.__contains__, ("deny", "ask")), "allow")


def change_at_random(rng, project, texts):
    files = {}
    for path in rng.sample(PATHS, rng.randint(1, 2)):
        before = texts.pop(path, None)
        after = None if before and rng.random() < 0.2 else random_text(rng, path)
        if after is None:
            (project.root / path).unlink()
        else:
            texts[path] = after
            project.write(path, after.encode())
        if before != after:
            sides = {"before": before, "after": after}
            files[path] = {side: text for side, text in sides.items() if text is not None}
    project.git("add", "--all")
    return files


@pytest.mark.slow
def test_random_changes(ruled):
    rng = random.Random(12)
    texts, cases = {}, []
    for number in range(40):
        change = {"files": change_at_random(rng, ruled, texts), "message": rng.choice(MESSAGES)}
        staged = verdict(ruled, *with_message(ruled, change["message"]))
        ruled.git("commit", "--quiet", "--allow-empty", "--message", change["message"])
        assert verdict(ruled, "--since", "HEAD^") == staged, change
        for at in ("commit", "merge"):
            cases.append({"id": f"{at}-{number}", "change": change, "at": at, "verdict": staged})
    assert {case["verdict"] for case in cases} == {"deny", "ask", "allow"}
    ruled.write("cases.yaml", json.dumps({"cases": cases}))
    ruled.replace(SPEC, "patterns:", "cases: [../cases.yaml]\npatterns:")
    assert "80 cases pass" in ruled.ok("check").out
