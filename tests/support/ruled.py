"""A project with compiled rules about the change, and nothing staged."""

import json

SPEC = "prompts/guard.jevc.yaml"
PROGRAM = "prompts/guard/decisions.json"
PROMPT = """
    - Never write a bare `except:`.
    - Do not change `vendor/`.
    - Ask before you delete a test.
    - Do not credit an agent in a commit.
    - Add a test with each change.
    - Start a pull request's title with a capital.
"""
RULES = r"""
    version: 1
    prompts: [../AGENTS.md]
    state: tool-call
    review: none
    patterns:
      bare_except:
        changes: ["**/*.py"]
        adds: 'except:'
        then: deny
        reason: Name the exception.
        source: Never write a bare `except:`.
      vendored: {changes: [vendor], then: deny, source: Do not change `vendor/`.}
      lost_test:
        changes: [tests]
        removes: '^def test_'
        then: ask
        source: Ask before you delete a test.
      credits_agent:
        field: commit.message
        regex: '(?im)^#? ?co-authored-by:.*claude'
        then: deny
        source: Do not credit an agent in a commit.
      untested:
        changes: [src]
        without_changes: [tests]
        then: ask
        advisory: true
        source: Add a test with each change.
      small_title:
        field: pull_request.title
        not_regex: '^[A-Z]'
        then: deny
        source: Start a pull request's title with a capital.
"""
CLEAN = "try:\n    run()\nexcept OSError:\n    pass\n"
BARE = CLEAN.replace("except OSError:", "except:")
TESTS = "def test_one():\n    pass\n\n\ndef test_two():\n    pass\n"
ONE_TEST = "def test_one():\n    pass\n"
APPROVED = "Drop a test\n\nJevc-Approved: lost_test: it tested nothing\n"


def set_up(project):
    project.write("AGENTS.md", PROMPT)
    project.write(SPEC, RULES)
    project.write("src/app.py", CLEAN)
    project.write("tests/app_test.py", TESTS)
    project.ok("compile")
    project.commit("Start")
    return project


def stage(project, path, content):
    project.write(path, content)
    project.git("add", "--", path)


def enforced(project, *args, **options):
    """The findings of `jevc enforce`, each as `SEVERITY RULE FILE:LINE`."""
    run = project.jevc("enforce", "--format", "json", *args, **options)
    assert run.out, run.err
    findings = json.loads(run.out)["diagnostics"]
    assert run.code == any(finding["severity"] == "error" for finding in findings)
    return ["{severity} {rule} {file}:{line}".format_map(finding) for finding in findings]


def with_message(project, message):
    """The arguments that a commit-msg hook gets."""
    project.write(".git/MESSAGE", message if isinstance(message, bytes) else message.encode())
    return "--message-file", ".git/MESSAGE"
