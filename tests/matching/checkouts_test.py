"""Each command lands in a checkout of its own."""

import subprocess

import pytest

from jevc.matching.checkout import Disk
from jevc.matching.patterns import match, match_all
from jevc.program.model import Condition, Program, Rule
from tests.matching.tables import pattern

ON_MAIN = pattern(field="branch", comparisons=(("is", "main"),))
COMMIT_ON_MAIN = Program(
    "guard",
    patterns={"commits": pattern(command="git commit"), "on_main": ON_MAIN},
    rules={
        "r": Rule(
            "r", ((Condition("commits", "is", True), Condition("on_main", "is", True)),), "deny"
        )
    },
)


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """`app` on main, its worktrees `app/.trees/fix` and `beside`, and a repository `other`."""
    top = tmp_path_factory.mktemp("checkouts").resolve()
    script = """
        git init -q -b main app && git init -q -b trunk other && cd app
        git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m start
        git worktree add -q -b fix .trees/fix && git worktree add -q -b beside ../beside
        mkdir gen docs && touch gen/a a.txt && ln -s gen link && ln -s gen/a shortcut
    """
    subprocess.run(["bash", "-ec", script], cwd=top, check=True)
    return top


def shell(line, top, **fields):
    return {"tool": "Bash", "command": line.replace("TOP", str(top)), **fields}


@pytest.mark.parametrize(
    ("line", "truth"),
    [
        ("cd .trees/fix && rm gen/a", True),
        ("git -C ../beside rm gen/a", True),
        ("rm TOP/beside/gen/*.ts", True),
        ("echo x > link/a", True),
        ("echo x > shortcut", True),
        ("cd link && rm a", True),
        ("rm link/../gen/a", True),
        ("git worktree add ../next && cd ../next && rm gen/a", True),
        ("git worktree add .trees/next && rm .trees/next/gen/*.ts", True),
        ("git worktree add ../next && rm ../next/docs/a ../next2/gen/a", False),
        ("git -C ../other worktree add ../next && rm ../next/gen/a", False),
        ("rm shortcut", False),
        ("rm -r .trees/fix", False),
        ("rm TOP/other/gen/a", False),
        ("echo x > /dev/stdout", False),
    ],
)
def test_a_path_is_that_of_the_worktree_where_it_lands(line, truth, top):
    assert match(pattern(writes="gen"), shell(line, top), f"{top}/app", Disk()) is truth


@pytest.mark.parametrize(
    "path", ["link/a", ".trees/fix/gen/a", "../beside/gen/a", "../other/gen/a"]
)
@pytest.mark.parametrize("glob", ["gen", ".trees"])
def test_the_shell_and_the_edit_tools_agree(path, glob, top):
    edited = match(pattern(writes=glob), {"tool": "Edit", "path": path}, f"{top}/app", Disk())
    assert edited is (glob == "gen" and "other" not in path)
    assert match(pattern(writes=glob), shell(f"tee {path}", top), f"{top}/app", Disk()) is edited


@pytest.mark.parametrize(
    ("line", "on_main"),
    [
        ("git commit", True),
        ("cd docs && git commit", True),
        ("git commit && git switch -c next", True),
        ("(cd .trees/fix && git status); git commit", True),
        ("git -C .trees/fix switch -c next && git commit", True),
        ("git checkout a.txt && git commit", True),
        ("git checkout -p fix && git commit", True),
        ("gh pr merge 1 && git commit", True),
        ("git worktree add -b next .trees/next && git commit", True),
        ("git switch fix && (git checkout main) && git commit", True),
        ("git status; cd .trees/fix && git commit", False),
        ("git -C TOP/beside commit", False),
        ("git --git-dir=../other/.git commit", False),
        ("git pull && git checkout -b next && git commit", False),
        ("git worktree add -b next .trees/next && cd .trees/next && git commit", False),
        ("git switch -c next; git commit", None),
        ("git switch - && git commit", None),
        ("git checkout docs && git commit", None),
        ("gh pr checkout 1 && git commit", None),
        ("gh pr merge 1 --delete-branch && git commit", None),
        ("cd $x && git commit", None),
        ("git commit; git -C ../beside commit", None),
        ("for b in $x; do git commit; git switch $b; done", None),
    ],
)
def test_the_branch_is_that_of_the_command_that_the_rule_concerns(line, on_main, top):
    program = COMMIT_ON_MAIN._replace(root=f"{top}/app", checkouts=Disk())
    assert match_all(program, shell(line, top, branch="main"))["on_main"] is on_main


def test_a_write_lands_on_the_branch_of_its_file(top):
    edits_main = ON_MAIN._replace(writes=("**",))
    for line, truth in (("touch a", True), ("touch ../beside/a", False)):
        assert match(edits_main, shell(line, top, branch="main"), f"{top}/app", Disk()) is truth


@pytest.mark.parametrize(
    ("line", "on_main"),
    [
        ("cd a && git commit", True),
        ("git switch a && git commit", False),
        ("git -C .. commit", None),
    ],
)
def test_without_a_look_at_the_disk_the_root_is_one_checkout(line, on_main):
    state = {"tool": "Bash", "command": line, "branch": "main"}
    assert match_all(COMMIT_ON_MAIN, state)["on_main"] is on_main
