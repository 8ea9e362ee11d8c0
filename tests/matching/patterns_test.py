import subprocess
import sys

import pytest

from jevc.matching import fields
from jevc.matching.patterns import match, match_all
from jevc.program.model import Pattern, Program
from tests.matching.tables import ROOT, pattern, table

FORCE_PUSH = pattern(command="git push", flags=["-f", "--force"])
GENERATED = pattern(writes="src/gen/**")

FINDING_COMMANDS = table(
    FORCE_PUSH,
    true=[
        "a && git push -f",
        "(git push -f) | b",
        "echo $(git push -f)",
        "for x in a; do git push -f; done",
        "f() { git push -f; }",
        "export A=$(git push -f)",
        "A=1 /usr/bin/git push -f",
        '"$HOME/bin/git" push -f',
        "sudo -u me -- env -i A=1 timeout -s KILL 5 nice -n 1 git push -f",
        "env -S 'git push' -f",
        "command git push -f",
        "time -p git push -f",
        "xargs -n 1 git push -f",
        "find . -exec git push -f \\;",
        "bash -c 'git push -f'",
        "sh -lc \"eval 'git push -f'\"",
        "bash +x -euo pipefail -c 'git push -f' name",
        'bash -c "cd $x && git push -f"',
        "su me -c 'git push -f'",
        "flock lock -c 'git push -f'",
        "watch -n 1 git push -f",
        "trap 'git push -f' EXIT",
        "bash <<E\ngit push -f\nE",
        "sudo sh -s x <<< 'git push -f'",
        "cat <<'E' | sh\ngit push -f\nE",
        "echo git push -f | bash",
        "cat <<E\n`git push -f`\nE",
        "$x; git push -f",
    ],
    false=[
        "",
        "echo 'a; git push -f' # git push -f",
        "cat <<E\ngit push -f\nE",
        "git commit -m \"$(cat <<'EOF'\nDon't (git push -f\nEOF\n)\" && git push",
        "git push && rm -f x",
        "command -v git push -f",
        "bash script.sh 'git push -f'",
        "bash < script.sh",
        "bash --version",
        '[ -n "$x" ] && [[ $x =~ ^(a|b)$ ]] && (( x > 1 ))',
        'for ((i=0; i<3; i++)); do echo "${i}"; done',
        "x=(a b); declare -A y=([a]=1); echo ${#x[@]}",
    ],
    unknown=[
        "git push 'a",
        "$GIT push -f",
        "$command",
        "git $verb -f",
        'eval "$(tool init)"',
        'bash -c "echo $x"',
        "bash -c 'git push \"'",
        "curl x | sh",
        "bash <(curl x)",
        "xargs -I{} sh -c 'echo {}'",
    ],
)

COMMANDS_AND_FLAGS = [
    *table(
        FORCE_PUSH,
        true=[
            "git push -uf",
            "git push --force=$x",
            "git push >out --force",
            "git -C app -c k=v --no-pager push origin '-f'",
        ],
        false=[
            "git push origin obs-fixes",
            "git push --force-with-lease",
            "git push -- -f",
            "git push -o -f",
            "git push $flags",
            "git commit -f -m push",
            "git stash push -f",
            "git -C push status -f",
        ],
    ),
    *table(
        pattern(command="git commit", flags=["-n", "-C"]),
        true=["git commit -anm x", "git commit -m x -n"],
        false=["git commit -m -n", "git commit -am -n", "git commit -mnew", "git -C a commit -uno"],
    ),
    *table(pattern(command="git", flags="-c"), true=["git -c a=b push"]),
    *table(
        pattern(command="find", flags=["-delete", "-e", "-f"]),
        true=["find . -name x -delete"],
        false=["find . -name -delete", "find . -type f", "find . -exec rm -f {} +"],
    ),
    *table(pattern(command="rm", flags="-rf"), true=["rm -fr a", "rm -f a -r"], false=["rm -r a"]),
    *table(pattern(all_flags=["-r", "-f"]), true=["rm -rf a"], false=["rm -r a; rm -f a"]),
    *table(pattern(flags="-f"), false=["tool -Dfile=a", "tool '- a few'"]),
    *table(
        pattern(flags="--env=prod"), true=["a --env=prod", "a --env prod"], false=["a --env=dev"]
    ),
    *table(
        pattern(command=["uv sync", "uv run"], without_flags="--frozen"),
        true=["uv sync --frozen; uv run x", "uv sync $flags"],
        false=["uv sync --frozen", "uv lock"],
    ),
    *table(
        pattern(command="shipit prod"),
        true=["shipit -v prod", "shipit --zone=a prod"],
        false=["shipit", "shipit status prod", "shipit --zone a status"],
        unknown=["shipit --zone a prod"],
    ),
    *table(pattern(command="python pip"), true=["python -m pip list"], false=["python -m pytest"]),
    *table(
        pattern(command="kubectl delete"),
        true=["kubectl -n prod delete pod"],
        false=["kubectl -n prod get pod", 'kubectl -n "$x" get pod'],
    ),
    *table(
        pattern(command="./scripts/ship.sh"),
        true=["scripts/ship.sh", "bash ./scripts/ship.sh", "cd scripts && ./ship.sh"],
        false=["other/ship.sh", "cat scripts/ship.sh"],
    ),
]

OPERANDS = [
    *table(
        pattern(command="git add", args="."),
        true=["git add .", "git add a ./", "git add -- a/..", f"git add {ROOT}"],
        false=["git add ./a.ts", "git add .gitignore", "git add", "git add ''", "git add *.ts"],
        unknown=["git add $x", "git add *", "ls | xargs git add"],
    ),
    *table(
        pattern(command="rm", args=["/", "~"]),
        true=["rm -rf /", "rm -rf ~/"],
        false=["rm -rf /tmp/x", "rm ~/x", "rm '~'"],
        unknown=["rm -rf /*"],
    ),
    *table(
        pattern(command="pip install", args="*"),
        true=["pip install .", "pip install a"],
        false=["pip install -U"],
    ),
    *table(pattern(command="git", args="main"), false=["git commit -m main", "git -C main log"]),
    *table(
        pattern(command="rm", flags="-r", except_args=["dist", "*.tmp"]),
        true=[
            "rm -r",
            "rm -r dist src",
            "rm -r dist/../src",
            "rm -r ../dist",
            "rm -r {dist,src}",
            "rm -r dist $x",
            "rm -r dist/$x",
            "rm -r dis*",
            "rm -r dist; rm -r src",
            "xargs rm -r dist",
        ],
        false=["rm -r ./dist/ a.tmp", "rm -r dist/* *.tmp", f"rm -r {ROOT}/dist 2>/dev/null"],
    ),
]

FILES = [
    *table(
        GENERATED,
        true=[
            *(f"a {operator} src/gen/a" for operator in (">", ">>", "&>", "2>", ">|", ">&", "<>")),
            *(f"{name} src/gen/a" for name in ("rm", "tee -a", "touch", "truncate -s 0", "git rm")),
            "> src/gen/a",
            "{ a; } > src/gen/a",
            "cat <<E > src/gen/a\nx\nE",
            "cp a src/gen/a",
            "cp a b src/gen",
            "cp -t src/gen a",
            "cp $x src/gen/",
            "cp -r new/gen src",
            "mv src/gen/a b",
            "git mv b src/gen/a",
            "git -C src rm gen/a",
            "ln -s a src/gen/b",
            "cd src/gen && ln -s ../a",
            "sed -i s/a/b/ src/gen/a",
            "sed -i '' -e s/a/b/ src/gen/a",
            "sed -Ei.bak s/a/b/ src/gen/a",
            "perl -pi -e s/a/b/ src/gen/a",
            "dd if=a of=src/gen/a",
            "chmod -x src/gen/a",
            "curl -sSLo src/gen/a x",
            "rm -r src",
            "rm -r .",
            "rm -r ..",
            "rm -r /projects",
            "mv src old",
            "rm src/{a,gen/a}",
            "rm src/gen/*.ts",
            "find src/gen -delete",
            f"rm {ROOT}/src/gen/a",
            "rm ../app/src/gen/a",
        ],
        false=[
            *(f"{name} src/gen/a" for name in ("cat", "ls", "sed s/a/b/", "git rm --cached")),
            "cp src/gen/a b",
            "cp -t out src/gen/a",
            "cp a src/",
            "cp -r lib src",
            "mv a src",
            "ln -s src/gen/a b",
            "dd if=src/gen/a of=b",
            "sed -i s,src/gen/a,b, c",
            "cd src/gen && a 2>&1 >&- >/dev/null | tee >(b)",
            "rm -r src/other",
            "rm src",
            "rm build/*.o",
            "rm -r *.log",
            "rm /src/gen/a",
            "cat $x",
            "find build -delete",
            "git commit -m \"$(cat <<'EOF'\nrm src/gen/a\nEOF\n)\"",
        ],
        unknown=[
            "rm $x",
            "a > $x",
            "cp a $x",
            "$x a",
            "rm src/*/a",
            "rm -r *",
            "git rm '*.ts'",
            "ls | xargs rm",
            "find . -exec rm {} +",
            "find . -name '*.o' -delete",
            "rsync -a new/ src/",
        ],
    ),
    *table(
        GENERATED,
        true=[
            "cd src && rm gen/a",
            "cd src; cd gen\nrm a",
            "cd src || exit; rm gen/a",
            "{ cd src; }; rm gen/a",
            "cd src && a >x | b && rm gen/a",
            "cd src && bash -c 'rm gen/a'",
            "eval cd src; rm gen/a",
            "env -C src rm gen/a",
            "(cd /tmp); rm src/gen/a",
            f"cd $x; cd {ROOT}/src; rm gen/a",
            "pushd src && rm gen/a && popd",
        ],
        false=[
            "(cd src); rm gen/a",
            "cd src | a; rm gen/a",
            "cd src & rm gen/a",
            "bash -c 'cd src'; rm gen/a",
            "cd /tmp && rm src/gen/a",
            "cd; rm src/gen/a",
            "cd $x && a > /dev/null",
            "if a; then cd lib; fi; rm a",
        ],
        unknown=[
            "cd $x && rm a",
            "cd - && rm a",
            "a && cd /tmp; rm src/gen/a",
            "if a; then cd src; fi; rm gen/a",
            "while a; do rm gen/a; cd src; done",
        ],
    ),
    *table(
        pattern(writes=["**", "!tests/**", "!**/*.md"]),
        true=["touch .env", "rm -r docs", "rm -r ."],
        false=["rm -r tests", "a >/dev/null", "touch ../a ~/a", "cp a.md docs/", "mv a.md b.md"],
    ),
    *table(
        pattern(writes="**/*.{pem,key}"),
        true=["touch a/.b/c.pem", "cp a.key out/", "rm *.pem", "rm -r ."],
        false=["mv a.txt b.txt", "cp a.pem a.bak", "rm *.txt"],
        unknown=["rm -r build", "cp a.pem out", "rm a*"],
    ),
    *table(pattern(writes="app/a.json"), true=["cp a.json app"], false=["cp b.json app"]),
    *table(pattern(writes="app/[id]/**"), true=["rm 'app/[id]/a'"]),
    *table(pattern(writes="caf\u00e9"), true=["rm cafe\u0301/a"]),
    *table(pattern(writes="../**"), true=["rm ../../a", "rm /projects/b"], false=["a >/dev/null"]),
    *table(
        pattern(reads=[".env", "~/.ssh"]),
        true=[
            "head -n 1 .env",
            "a < .env",
            "cp .env b",
            "grep -n a .env",
            "grep -e a .env",
            ". .env",
            "cat ~/.ssh/id",
            "cat /home/me/.ssh/id",
            "cat ~/../me/.ssh/id",
            "cp -r /home b",
        ],
        false=["ls .env", "grep .env a", "a > .env", "cat *", "cat a/.env", "grep -r a ."],
        unknown=["cat .e*", "cat $x"],
    ),
]

TOOLS = [
    *table(
        GENERATED,
        true=[
            *({"tool": tool, "path": "src/gen/a"} for tool in ("Edit", "Write", "MultiEdit")),
            {"tool": "NotebookEdit", "path": f"{ROOT}/src/gen/a"},
            {"tool": "Write", "path": "gen/a", "cwd": "src"},
            {"tool": "Write", "path": "~a", "cwd": "src/gen"},
            {"tool": "Bash", "command": "rm gen/a", "cwd": f"{ROOT}/src"},
        ],
        false=[
            *({"tool": tool, "path": "src/gen/a"} for tool in ("Read", "Grep", "Glob")),
            {"tool": "mcp__files__put", "path": "other"},
            {"tool": "WebFetch"},
        ],
        unknown=[
            {"tool": "mcp__files__put", "path": "src/gen/a"},
            {"tool": "Write"},
            {"tool": "Write", "path": 1},
            {"tool": "Write", "path": "C:\\app\\src\\gen\\a"},
            {"tool": "Write", "path": "a", "cwd": 1},
            {"tool": "Write", "path": "a/" * 5000},
        ],
    ),
    *table(
        pattern(reads=".env"),
        true=[{"tool": "Read", "path": ".env"}, {"tool": "Grep", "path": ".env"}],
        false=[{"tool": "Glob", "path": ".env"}, {"tool": "Grep"}],
    ),
    *table(
        FORCE_PUSH,
        true=[{"command": "git push -f"}, {"tool": "mcp__box__run", "command": "git push -f"}],
        false=[{"tool": "Write", "path": "a", "content": "git push -f"}, {"command": "ls"}],
        unknown=[{"tool": "Bash"}, {"tool": "Bash", "command": [1]}, {}, None, ["a"]],
    ),
    *table(
        pattern(tool=["mcp__*", "!mcp__docs__*", "Edit"]),
        true=[{"tool": "mcp__a__b"}, {"tool": "Edit"}],
        false=[{"tool": "mcp__docs__b"}, {"tool": "MultiEdit"}, "'broken"],
        unknown=[{}],
    ),
    *table(
        pattern(command="zig build", cwd="macos"),
        true=["cd macos/a && zig build", {"tool": "Bash", "command": "zig build", "cwd": "macos"}],
        false=["zig build", "zig build; cd macos; ls"],
        unknown=["cd $x; zig build"],
    ),
    *table(pattern(cwd="."), true=["ls"], false=[{"tool": "Read", "path": "a", "cwd": "b"}]),
    *table(
        pattern(command="psql", regex="(?i)drop table"),
        true=["psql -c 'DROP TABLE a'", "sudo psql <<E\ndrop table a\nE"],
        false=["echo drop table; psql", {"tool": "Write", "path": "a", "content": "drop table"}],
    ),
    *table(pattern(regex="^git"), true=["A=1 sudo git"], false=["a git"], unknown=["$x"]),
    *table(pattern(command="git", regex="SKIP="), true=["env SKIP=1 git"]),
]


@pytest.mark.parametrize(
    ("tested", "state", "truth"), FINDING_COMMANDS + COMMANDS_AND_FLAGS + OPERANDS + FILES + TOOLS
)
def test_tool_call(tested, state, truth, monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert match(tested, state, ROOT) is truth


@pytest.mark.parametrize(
    ("value", "op", "wanted", "truth"),
    [
        (6, "gt", 5, True),
        (5.0, "is", 5, True),
        (5, "lt", 5, False),
        (True, "gte", 1, None),
        (True, "is", 1, None),
        (0, "not_in", (True,), None),
        (False, "is", False, True),
        ("6", "gt", 5, None),
        (float("nan"), "lt", 5, None),
        (None, "not_in", ("a",), None),
        (["a"], "in", ("a",), None),
        ("a", "in", (1, "a"), True),
        ("b", "not_in", ("a",), True),
    ],
)
def test_field(value, op, wanted, truth):
    tested = Pattern("p", field="a.b[0]", comparisons=((op, wanted),))
    assert match(tested, {"a": {"b": [value]}}) is truth


def test_a_regex_on_a_field_holds_beside_other_keys():
    tested = Pattern("p", writes=("*.ts",), field="content", regex=r": any\b")
    call = {"tool": "Write", "path": "a.ts"}
    assert match(tested, call | {"content": "a: any"}) is True
    assert match(tested, call | {"content": "a: anything"}) is False
    assert match(tested, call | {"content": 1}) is None


@pytest.mark.parametrize(
    ("value", "found", "absent"),
    [
        ("fix: a", True, False),
        ("feat: a", False, True),
        (["docs", "fix"], True, False),
        (["docs"], False, True),
        ([], False, True),
        (["docs", 1], None, None),
        (1, None, None),
    ],
)
def test_regex_needs_one_member_to_match_and_not_regex_none(value, found, absent):
    assert match(Pattern("p", field="a", regex="^fix"), {"a": value}) is found
    assert match(Pattern("p", field="a", not_regex="^fix"), {"a": value}) is absent


def test_a_regex_that_runs_too_long_is_unknown(monkeypatch):
    monkeypatch.setattr(fields, "REGEX_SECONDS", 0.01)
    line = ("echo " + "a" * 80 + "b\n") * 500
    assert match(Pattern("p", regex="(a|aa)+$"), {"tool": "Bash", "command": line}) is None


def test_absolute_paths_are_inside_only_a_known_root(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    state = {"tool": "Edit", "path": str(tmp_path.resolve() / "real/src/gen/a")}
    patterns = {"p": GENERATED}
    assert match_all(Program("a", patterns=patterns), state) == {"p": False}
    linked = Program("a", patterns=patterns, root=str(tmp_path / "link"))
    assert match_all(linked, state) == {"p": True}


def test_heavy_modules_load_only_when_needed():
    script = """
import sys
from jevc.program.model import Pattern
from jevc.matching.patterns import match
from jevc.spec.pattern_mistakes import mistakes
pattern = Pattern("p", command=("rm",), writes=("gen/**",))
assert not list(mistakes(pattern))
assert match(pattern, {"tool": "Edit", "path": "gen/a"}) is False
print(*{"tree_sitter", "regex", "bracex"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def test_variable_before_a_make_target():
    deploy = Pattern("p", command=("make deploy",))
    assert match(deploy, {"tool": "Bash", "command": "make ENV=prod deploy"}) is True
