"""A hook's session, in real repositories."""

import os
import subprocess
import sys

import pytest

from jevc.session import guard
from jevc.session.calls import TextEdit, ToolCall
from jevc.session.store import Store
from tests.support.changes import program_of
from tests.support.stub import Stub

CHANGES = """
patterns:
  bare: {changes: ["**/*.py"], adds: 'except:', then: deny, reason: Name the exception.}
  new_module: {creates: [lib], then: ask}
  lost_test: {deletes: [tests], then: ask}
"""
STEPS = """
patterns:
  tests: {command: make test}
  guide: {reads: [GUIDE.md]}
  commit: {command: git commit, missing_step: {step: tests, after_changes_to: [src]}, then: deny}
  finish: {missing_step: {step: tests, after_changes_to: [src]}, then: deny}
  docs: {changes: [docs], missing_step: {step: guide}, then: deny}
"""
OLD = "try:\n    a()\nexcept:\n    b()\n" + "".join(f"line {n}\n" for n in range(9))


def bash(line):
    return ToolCall({"tool": "Bash", "command": line})


def edit(path, old, new):
    return ToolCall({"tool": "Edit", "path": path, "content": new}, (TextEdit(old, new),))


class Agent:
    def __init__(self, project, body, session="one", folder="."):
        self.project, self.session = project, session
        self.program = program_of(body)._replace(root=os.path.realpath(project.root / folder))
        self.verdict(bash("ls"))

    def result(self, call):
        return guard.before_call(self.program, call, self.session)

    def verdict(self, call):
        return self.result(call).verdict

    def ran(self, call):
        guard.after_call(self.program, call, self.session)

    def may_commit(self):
        return self.verdict(bash("git commit -m x")) == "allow"

    def stop(self):
        told = guard.at_stop(self.program, self.session)
        return [text.removeprefix("- ").partition(": ")[0] for text in told]


def commit_as_theirs(project, files):
    project.git("switch", "-qc", "theirs")
    for path, text in files.items():
        project.write(path, text)
    project.commit()
    project.git("switch", "-q", "main")


@pytest.fixture
def shop(project):
    project.write("src/a.py", OLD)
    project.write("tests/a.txt", "x\n")
    project.write(".gitattributes", "made/** linguist-generated\n")
    project.commit()
    return project


def test_an_edit_is_judged_as_it_would_leave_the_file(shop):
    agent = Agent(shop, CHANGES)
    write = {"tool": "Write", "path": "src/a.py"}
    verdicts = {
        "allow": [
            edit("src/a.py", "except:\n    b()", "except:\n    c()"),
            edit("src/a.py", "except:\n b()", "except:\n c()"),
            ToolCall(write, whole=f"import os\n{OLD}"),
            ToolCall(write | {"path": "src/b.py"}, moved_from="src/a.py"),
            ToolCall(write | {"path": "made/b.py"}, whole="except:"),
            bash("mv src/a.py src/b.py"),
            bash("rm tests/absent"),
            bash("echo x > lib/a; rm lib/a"),
        ],
        "deny": [
            edit("src/a.py", "line 1", "except:"),
            edit("src/a.py", "a()\nexcept", "a()\nexcept:\n    pass\nexcept"),
            ToolCall(write, whole=OLD + OLD),
            bash("cd src && echo except: >> a.py"),
        ],
        "ask": [
            ToolCall(write | {"path": "lib/b"}, whole=""),
            ToolCall(write | {"path": "tests/a.txt"}, deletes=True),
            bash("rm -r tests"),
            bash("mv tests/a.txt b.txt"),
            bash("touch lib/b"),
        ],
    }
    for verdict, calls in verdicts.items():
        for call in calls:
            assert agent.verdict(call) == verdict, call


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("echo except: > src/new.txt && mv src/new.txt src/b.py", "deny"),
        ("mv src/a.py src/b.py && mv src/b.py src/c.py && echo except: >> src/c.py", "deny"),
        ("mv src/a.py src/b.py && mv src/b.py src/a.py", "allow"),
        ("sed s/a/b/ src/a.py > a.tmp && mv a.tmp src/a.py", "allow"),
        ("rm src/a.py && echo x >> src/a.py", "ask"),
        ("rm src/*.py", "ask"),
        ("cd tests && git rm *", "ask"),
        ("rm -r te*", "ask"),
        ("rm te*", "allow"),
        ("rm src/*.md tests/b?txt", "allow"),
    ],
)
def test_a_line_is_followed_through_moves_and_globs(shop, line, verdict):
    agent = Agent(shop, CHANGES + "  lost_line: {removes: ^line, then: ask}\n")
    assert agent.verdict(bash(line)) == verdict


def test_removing_an_ignored_folder_is_no_change_unless_a_glob_names_it(shop):
    shop.write(".gitignore", "cache\nnode_modules/\ndata\n*.db\n")
    for path in ("tests/cache/a", "node_modules/b/c.test.ts", "data/d", "state/e.db"):
        shop.write(path, "x\n")
    globs = "[tests, data, '**/*.test.ts', '**/*.db']"
    agent = Agent(shop, f"patterns: {{lost: {{deletes: {globs}, then: deny}}}}")
    for folder in ("tests/cache", "tests/cache/*", "node_modules", "node_modules/b"):
        assert agent.verdict(bash(f"rm -rf {folder}")) == "allow"
    for folder in ("tests", "data", "data/*", "state"):
        assert agent.verdict(bash(f"rm -rf {folder}")) == "deny"


def test_writing_an_ignored_file_is_no_change_unless_a_glob_names_it(shop):
    shop.write(".gitignore", "scratch/\n.env\n")
    agent = Agent(shop, CHANGES + "  secrets: {creates: [.env], then: deny}\n")
    verdicts = {"scratch/a.py": "allow", "lib/scratch/a": "allow", "b.py": "deny", ".env": "deny"}
    for path, verdict in verdicts.items():
        call = ToolCall({"tool": "Write", "path": path}, whole="except:")
        assert agent.verdict(call) == verdict, path


def test_a_question_on_a_files_text_is_asked_of_what_the_shell_writes(shop, monkeypatch):
    body = """
        patterns: {source: {changes: [src]}}
        decisions: {leaks: {kind: noul, instructions: Does `content` hold a key?}}
        rules: {no_keys: {when: {source: true, leaks: true}, then: deny}}
    """
    with Stub({"leaks": 0.99}) as stub:
        stub.use(monkeypatch)
        agent = Agent(shop, body)
        for line in ("rm src/a.py", "mv src/a.py src/b.py", "generate > src/c.py"):
            assert agent.verdict(bash(line)) == "allow", line
        assert stub.requests == []
        assert agent.verdict(bash("cat > src/k.py <<'END'\nKEY = 1\nEND")) == "deny"
    (request,) = stub.requests
    assert "KEY = 1" in str(request) and "END" not in str(request)


@pytest.mark.parametrize(
    "line",
    [
        "git stash && make test && git stash pop",
        "make test && git checkout other -- src",
        'make test && sed -i s/a/b/ "$FILE"',
    ],
)
def test_a_step_does_not_vouch_for_what_the_line_changes_after_it(shop, line):
    agent = Agent(shop, STEPS)
    shop.write("src/a.py", "changed\n")
    agent.ran(bash(line))
    assert not agent.may_commit()


def test_a_step_is_due_after_an_edit_by_any_means_until_it_ends_well(shop):
    shop.write("src/unfinished.py", "the user's\n")
    agent = Agent(shop, STEPS)
    assert agent.may_commit()
    shop.write("src/a.py", "changed\n")
    assert not agent.may_commit()
    assert "not before `;`" in agent.result(bash("git commit")).reason
    shop.commit()
    agent.ran(bash("make test || true"))
    assert not agent.may_commit()
    agent.ran(bash("make test"))
    assert agent.may_commit()
    shop.write("README.md", "elsewhere\n")
    shop.commit()
    assert agent.may_commit()
    shop.write('src/new "é".py', "x\n")
    assert not agent.may_commit()
    (shop.root / 'src/new "é".py').unlink()
    assert agent.may_commit()


def test_a_step_without_files_is_due_once_in_each_session(shop):
    first, second = Agent(shop, STEPS), Agent(shop, STEPS, "two")
    call = ToolCall({"tool": "Write", "path": "docs/a.md"}, whole="x")
    assert first.verdict(call) == "deny"
    first.ran(ToolCall({"tool": "Read", "path": "GUIDE.md"}))
    assert (first.verdict(call), second.verdict(call)) == ("allow", "deny")


def test_a_step_without_files_holds_in_every_worktree(shop):
    shop.git("worktree", "add", "--quiet", "../tree")
    Agent(shop, STEPS).ran(ToolCall({"tool": "Read", "path": "GUIDE.md"}))
    call = ToolCall({"tool": "Write", "path": "docs/a.md"}, whole="x")
    assert Agent(shop, STEPS, folder="../tree").verdict(call) == "allow"


def test_a_step_stays_due_when_the_spec_gains_a_rule_for_stop(shop):
    Agent(shop, STEPS.replace("finish: {", "finish: {command: git push, "))
    shop.write("src/a.py", "changed\n")
    assert not Agent(shop, STEPS).may_commit()


def test_two_agents_in_one_worktree_share_a_test_run(shop):
    first, second = Agent(shop, STEPS), Agent(shop, STEPS, "two")
    shop.write("src/a.py", "changed\n")
    second.ran(bash("make test"))
    assert first.may_commit()
    shop.write("src/a.py", "the user's\n")
    assert Agent(shop, STEPS, "three").may_commit()
    assert not first.may_commit()


def test_steps_work_before_the_first_commit_and_in_a_subfolder(project):
    project.write("svc/src/a.py", "x\n")
    agent = Agent(project, STEPS, folder="svc")
    project.write("src/a.py", "another project's\n")
    project.commit()
    assert agent.may_commit()
    project.write("svc/src/a.py", "y\n")
    assert not agent.may_commit()


def test_a_damaged_record_or_no_repository_makes_a_step_unknown(shop):
    agent = Agent(shop, STEPS)
    for record in (shop.root / ".git/jevc").iterdir():
        record.write_text("{")
    assert agent.verdict(bash("git commit")) == "ask"
    (shop.root / ".git").rename(shop.root / "was-git")
    assert agent.verdict(bash("git commit")) == "ask"


def test_rival_and_killed_writers_leave_the_records_sound(shop):
    script = (
        "import sys; from jevc.session.store import Store\n"
        "store = Store(sys.argv[1]); store.write(('k',), ['x'] * 50_000); print(flush=True)\n"
        "while True: store.write(('k',), ['x'] * 50_000)"
    )
    command = [sys.executable, "-c", script, str(shop.root)]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        assert len(Store(str(shop.root)).read(("k",))) == 50_000
        writer.kill()
        writer.communicate()
    assert len(Store(str(shop.root)).read(("k",))) == 50_000


def test_the_records_hold_no_text(shop):
    shop.write("src/a.py", "PRIVATE\n")
    agent = Agent(shop, STEPS + CHANGES.replace("patterns:\n", ""))
    agent.ran(bash("make test PRIVATE"))
    shop.write("src/b.py", "except: PRIVATE\n")
    assert agent.stop()
    records = [record.read_text() for record in (shop.root / ".git/jevc").iterdir()]
    assert "PRIVATE" not in "".join(records)


def test_stop_tells_each_finding_once_committed_or_not(shop):
    agent = Agent(shop, CHANGES)
    assert agent.stop() == []
    shop.write("src/b.py", "x\nexcept:\n")
    shop.commit()
    shop.write("lib/c", "y\n")
    for generated in ("made/d.py", "guard/reducer.py", "guard/decisions.json"):
        shop.write(generated, "except:\n")
    assert agent.stop() == ["lib/c", "src/b.py:2"]
    shop.write("src/b.py", "import os\nx\nexcept:\n")
    assert agent.stop() == []


def test_stop_blames_neither_the_users_unfinished_lines_nor_a_rename(shop):
    shop.write("src/draft.py", "a\nexcept:\nb\n")
    shop.write("src/other.py", "except:\n")
    shop.write("src/sketch.py", "one\ntwo\nexcept:\n")
    agent = Agent(shop, CHANGES)
    (shop.root / "src/sketch.py").rename(shop.root / "src/named.py")
    shop.write("src/draft.py", "a\nexcept:\nc\n")
    shop.write("src/other.py", "except:\nx\nexcept:\n")
    (shop.root / "src/a.py").unlink()
    shop.write("src/moved.py", f"{OLD}more\n")
    assert agent.stop() == ["src/other.py:3"]


@pytest.mark.parametrize(
    "arrival",
    ["merge -q --no-edit theirs", "rebase -q theirs", "merge -q --no-commit --no-ff theirs"],
)
@pytest.mark.parametrize("is_at_fault", [False, True])
def test_stop_leaves_out_what_others_brought_in(shop, arrival, is_at_fault):
    commit_as_theirs(shop, {"src/a.py": f"except:\n{OLD}", "lib/theirs": "x\n"})
    agent = Agent(shop, CHANGES)
    shop.write("src/a.py", OLD + ("except:\n" if is_at_fault else "fine\n"))
    shop.commit()
    shop.git(*arrival.split())
    assert agent.stop() == (["src/a.py:15"] if is_at_fault else [])


@pytest.mark.parametrize(
    ("arrival", "finish"),
    [("merge theirs", "commit --no-edit"), ("rebase theirs", "rebase --continue")],
)
@pytest.mark.parametrize("is_at_fault", [False, True])
def test_what_resolves_a_conflict_is_the_agents_own(shop, arrival, finish, is_at_fault):
    commit_as_theirs(shop, {"src/a.py": f"{OLD}theirs\n", "src/theirs.py": "except:\n"})
    agent = Agent(shop, CHANGES)
    shop.write("src/a.py", f"{OLD}ours\n")
    shop.commit()
    assert shop.git(*arrival.split(), check=False).code == 1
    shop.write("src/a.py", OLD + ("except:\n" if is_at_fault else "both\n"))
    shop.git("add", "src")
    shop.git("-c", "core.editor=true", *finish.split())
    assert agent.stop() == (["src/a.py:14"] if is_at_fault else [])


def test_stop_tells_of_one_more_place_in_a_file_that_it_has_told_of(shop):
    agent = Agent(shop, CHANGES)
    shop.write("src/b.py", "except:\n")
    assert agent.stop() == ["src/b.py:1"]
    shop.write("src/b.py", "except:\nx\nexcept:\n")
    (told,) = guard.at_stop(agent.program, agent.session)
    assert "And 1 more place in this file." in told
    assert agent.stop() == []


@pytest.mark.parametrize("way_back", ["merge -q --no-edit own", "switch -q own"])
def test_the_agents_own_commits_are_its_work_when_they_come_back(shop, way_back):
    agent = Agent(shop, CHANGES)
    shop.git("switch", "-qc", "own")
    shop.write("src/b.py", "except:\n")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.write("README.md", "elsewhere\n")
    shop.commit()
    shop.git(*way_back.split())
    assert agent.stop() == ["src/b.py:1"]


def test_a_branch_switch_is_no_work_and_makes_no_step_due_at_stop(shop):
    commit_as_theirs(shop, {"src/b.py": "except:\n"})
    agent = Agent(shop, STEPS + CHANGES.replace("patterns:\n", ""))
    shop.git("switch", "-q", "theirs")
    assert agent.stop() == []


def test_a_step_that_is_left_out_again_is_told_again(shop):
    agent = Agent(shop, STEPS)
    shop.write("src/a.py", "one\n")
    assert [len(agent.stop()), len(agent.stop())] == [1, 0]
    agent.ran(bash("make test"))
    assert agent.stop() == []
    shop.write("src/a.py", "two\n")
    assert [len(agent.stop()), len(agent.stop())] == [1, 0]
