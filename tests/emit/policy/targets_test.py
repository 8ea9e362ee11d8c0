"""What each policy target carries, refuses and warns of, through the command line."""

import json

import pytest
import yaml

import jevc
from jevc.emit.policy import bouncer, claude, toolgate
from jevc.emit.policy.toolgate_regex import input_regex
from jevc.program.model import Pattern
from tests.emit.code import support
from tests.support.claude import drive

SETTINGS = ".claude/settings.json"
SHIP = "patterns: {ship: {command: shipit prod, then: deny}}"
ALL = ("bouncer", "toolgate", "claude")


def noul(id, field="command", more=""):
    return f"{id}: {{kind: noul, instructions: 'Is `{field}` {id}?'{more}}}"


def write(project, body, emit=""):
    project.write("g.jevc.yaml", f"version: 1\nstate: tool-call\nemit: [{emit}]\n{body}\n")


def pattern(keys):
    return f"patterns: {{r: {{{keys}, then: deny}}}}"


def by_tool(tool, field, when):
    evidence = f"patterns: {{p: {{tool: {tool}}}}}\ndecisions: {{{noul('a', field)}}}"
    return f"{evidence}\nrules: {{r: {{when: {when}, then: deny}}}}"


def two_nouls(rules):
    return f"decisions: {{{noul('a')}, {noul('b')}}}\nrules: {{{rules}}}"


@pytest.mark.parametrize(
    ("hosts", "body", "told"),
    [
        (ALL, pattern("command: rm, except_args: [dist]"), "`except_args`"),
        (ALL, pattern("field: branch, is: main"), "`field`"),
        (ALL, pattern("command: rm, args: ['*.py']"), "the glob `*.py`"),
        (ALL, pattern("command: rm, tool: Shell"), "other tools"),
        (ALL, pattern("changes: gen"), "`changes`"),
        (ALL, pattern("field: commit.message, regex: wip"), "`commit.message`"),
        (ALL, pattern("command: rm, advisory: true"), "`advisory`"),
        (ALL, pattern("field: branch, is: main, at: [merge]"), "checked at merge"),
        (
            ALL,
            "patterns: {t: {command: make}, r: {command: rm, missing_step: {step: t}, then: deny}}",
            "`missing_step`",
        ),
        (
            ALL[:2],
            f"decisions: {{{noul('r', 'path', ', then: deny, at: [call, merge]')}}}",
            "checked at call, merge",
        ),
        (["toolgate"], by_tool("Write", "content", "{p: true, a: true}"), "about `Edit` too"),
        (ALL[:2], pattern("writes: gen"), "`writes`"),
        (["claude"], pattern("writes: [gen, '!gen/a']"), "takes no exception"),
        (["claude"], pattern("writes: ../gen"), "cannot name"),
        (["claude"], pattern("writes: '/**'"), "cannot name"),
        (ALL[:2], by_tool("Read", "path", "{p: true, a: true}"), "and not `Read`"),
        (ALL[:2], by_tool("Write", "command", "[{p: true}, {a: true}]"), "about `Write`"),
        (["bouncer"], by_tool("Bash", "command", "{a: true}") + "\notherwise: ask", "about `Edit`"),
        (["claude"], pattern("command: rm, without_flags: -i"), "`without_flags`"),
        (["claude"], pattern("command: rm, all_flags: [-a, -b, -c]"), "more than 2"),
        (["bouncer"], pattern("tool: WebFetch"), "only the tool"),
        (["bouncer"], pattern("command: rm, without_flags: -in"), "cluster"),
        *(
            (["toolgate"], pattern(f"regex: '{regex}'"), "own syntax")
            for regex in ("^a", "a++", r"\Aa", "(?P<a>b)", '"')
        ),
        (ALL, "patterns: {p: {command: rm}}\nrules: {r: {when: {p: false}, then: ask}}", "negates"),
        (["claude"], f"decisions: {{{noul('r', more=', then: deny')}}}", "needs the model"),
        (["bouncer"], f"decisions: {{{noul('r', 'content', ', then: deny')}}}", "never sends"),
        (ALL[:2], f"decisions: {{{noul('r', 'request', ', then: deny')}}}", "never sends"),
        (["toolgate"], f"decisions: {{{noul('r', more=', then: ask')}}}", "share the two"),
        (["toolgate"], two_nouls("r: {when: {a: true, b: true}, then: deny}"), "share the two"),
        (
            ALL[:2],
            two_nouls("r: {when: [{a: true, b: false}, {a: false, b: true}], then: deny}"),
            "one answer at a time",
        ),
        (
            ALL[:2],
            "decisions: {r: {kind: score, instructions: 'How bad?', criteria: [Fine, Bad],"
            " fires: {gte: 0.5}, then: deny}}",
            "only nouls",
        ),
        (
            ALL[:2],
            f"patterns: {{p: {{command: rm}}}}\ndecisions: {{{noul('a')}}}\n"
            "rules: {r: {when: {p: true, a: true}, then: deny}}",
            "keeps apart",
        ),
        (
            ALL[:2],
            "patterns: {r: {command: rm, then: ask}}\n"
            f"decisions: {{{noul('a', more=', then: deny')}}}",
            "`a` could not deny",
        ),
    ],
)
def test_refusal_names_the_rule_the_reason_and_the_way_out(project, hosts, body, told):
    for host in hosts:
        write(project, body, host)
        [found] = [finding for finding in project.findings() if finding["severity"] == "error"]
        assert found["rule"] == "refused-target" and "`only`" in found["help"]
        assert "`r`" in found["message"] and told in found["message"]
        assert project.jevc("compile").code == 1 and not (project.root / "g").exists()


@pytest.mark.parametrize("more", ["verdicts: [ask, deny, allow]", "otherwise: ask"])
def test_other_ranking_or_default_is_refused(project, more):
    write(project, f"{SHIP}\n{more}", "claude, toolgate")
    assert project.errors() == ["refused-target"] * 2


def test_conjunction_becomes_negated_early_exits(project):
    write(project, two_nouls("r: {when: {a: {gte: 0.8}, b: {gte: 0.00001}}, then: deny}"))
    run = project.ok("emit-policy", "--for", "bouncer", "g.jevc.yaml")
    policy = yaml.safe_load(run.out)
    assert policy["gate"]["rules"] == [
        {"when": {"a": {"p": "<0.8"}}, "then": "allow"},
        {"when": {"b": {"p": "<0.00001"}}, "then": "allow"},
        {"default": "deny"},
    ]
    assert policy["gate"]["tools"] == ["Bash"] and policy["on_error"] == "deny"
    assert "replaces bouncer's bundled rules" in run.err


def test_policy_quotes_its_source_and_is_found_by_its_prompt(project):
    project.write("AGENTS.md", "Never run shipit prod.\n")
    quoting = SHIP.replace("deny", "deny, source: Never run shipit prod.")
    write(project, f"prompts: [AGENTS.md]\n{quoting}")
    for host in ALL[:2]:
        text = project.ok("emit-policy", "--for", host, "AGENTS.md").out
        assert "# > AGENTS.md: Never run shipit prod.\n" in text
    run = project.jevc("emit-policy", "--for", "jev-guard", "AGENTS.md")
    assert run.code == 2 and "no policy file" in run.err


def test_copy_is_installed_verified_and_withdrawn(project):
    write(project, SHIP, "{bouncer: {to: .bouncer.yaml}}")
    assert "replaces bouncer's bundled rules" in project.ok("compile").out
    project.replace(".bouncer.yaml", '"guard"', '"observe"')
    assert project.errors() == ["stale-artifact"]
    write(project, SHIP)
    project.ok("compile")
    assert not (project.root / ".bouncer.yaml").exists() and project.errors() == []
    project.write(".bouncer.yaml", "version: 1\n")
    write(project, SHIP, "{bouncer: {to: .bouncer.yaml}}")
    assert project.errors() == ["broken-emit"]


def test_permissions_are_merged_with_the_users_own(project):
    theirs = {"model": "opus", "permissions": {"allow": ["Bash(ls *)"], "deny": ["WebFetch"]}}
    project.write(SETTINGS, json.dumps(theirs))
    for command in ("shipit prod", "shipit live"):
        write(project, SHIP.replace("shipit prod", command), f"{{claude: {{to: {SETTINGS}}}}}")
        project.ok("compile")
        denied = json.loads(project.read(SETTINGS))["permissions"]["deny"]
        assert denied == ["WebFetch", f"Bash({command} *)", f"PowerShell({command} *)"]
    write(project, SHIP)
    project.ok("compile")
    assert json.loads(project.read(SETTINGS)) == theirs
    project.ok("emit-policy", "--for", "claude", "g.jevc.yaml", "-o", SETTINGS)
    theirs["permissions"]["deny"].extend(["Bash(shipit prod *)", "PowerShell(shipit prod *)"])
    assert json.loads(project.read(SETTINGS)) == theirs


def test_paths_cannot_go_to_the_settings_of_a_subfolder(project):
    write(project, pattern("writes: gen"), f"{{claude: {{to: web/{SETTINGS}}}}}")
    assert project.errors() == ["broken-emit"]


def test_cases_on_which_a_host_differs_are_reported(project):
    lines = {
        "plain": "shipit prod",
        "inner": "bash -c 'shipit prod'",
        "text": "cat <<E\nshipit prod\nE",
    }
    cases = [
        {"id": id, "state": {"tool": "Bash", "command": line}, "verdict": verdict}
        for (id, line), verdict in zip(lines.items(), ("deny", "deny", "allow"), strict=True)
    ]
    project.write("cases.yaml", yaml.safe_dump({"cases": cases}))
    write(project, f"cases: cases.yaml\n{SHIP}", "claude, bouncer")
    project.ok("compile")
    assert sorted(finding["message"].partition(",")[0] for finding in project.findings()) == [
        "the `bouncer` policy fires on `text`",
        "the `bouncer` policy misses `inner`",
        "the `claude` policy misses `inner`",
    ]
    project.replace("g.jevc.yaml", "then: deny", "then: deny, ignore: {host-differs: known}")
    assert project.findings("--strict") == []


@pytest.mark.parametrize(
    ("line", "fires"),
    [
        ("a && shipit 'prod' > out.txt", True),
        ("(shipit prod)", False),
        ("echo $(shipit prod)", False),
        ("env A=1 /bin/shipit -v prod", True),
        ("timeout 5 shipit prod", False),
        ("for a in b; do shipit prod; done", False),
        ("shipit \\\nprod", False),
        ("echo 'a; shipit prod'", False),
        ("git commit -m 'Say how to\nshipit prod\n'", True),
        ("shipit -m 'two\nlines' prod", False),
        ("cat <<E\nit's\nE\nshipit prod # isn't", True),
        ("shipit 2>&1 prod", True),
        ("shipit & prod", False),
    ],
)
def test_model_of_bouncer_gives_what_its_source_was_seen_to(line, fires):
    ship = Pattern("ship", command=("shipit prod",))
    assert bouncer.matches(ship, {"tool": "Bash", "command": line}) == fires


def test_toolgate_regex_means_the_same_in_javascript(tmp_path):
    push = Pattern("p", command=("git push",), flags=("-f", "--force"), without_flags=("-n",))
    patterns = {
        push: {
            "cd a && A=1 /bin/git -C b push -uf": True,
            "git push origin --force=x": True,
            "git push --force-with-lease obs-fixes": False,
            "git push && rm -f a": False,
            "git push -nf": False,
            "git stash push -f": False,
        },
        Pattern("p", command=("c++",), args=("src",)): {"c++ src/a": True, "c++ srcs": False},
        Pattern("p", regex=r"(?i)drop\s+table"): {
            "psql -c 'BEGIN; DROP TABLE a'": True,
            "drop": False,
        },
    }
    trials = [(tested, line) for tested, lines in patterns.items() for line in lines]
    wanted = [fires for lines in patterns.values() for fires in lines.values()]
    assert [
        toolgate.matches(tested, {"tool": "Bash", "command": line}) for tested, line in trials
    ] == wanted
    texts = [(input_regex(tested), f"command\n{line}".replace("'", "")) for tested, line in trials]
    script = f"JSON.stringify({json.dumps(texts)}.map(([a, b]) => RegExp(a, 'i').test(b)))"
    support.node_tool("tsc")
    assert json.loads(support.run("node", "--print", script, cwd=tmp_path).stdout) == wanted


@pytest.mark.slow
def test_real_claude_code_obeys_the_permissions_as_our_model_says(project):
    patterns = """patterns:
      ship: {command: shipit prod, then: deny}
      wipe: {command: wipe, flags: [-r, --all], then: ask}
      both: {command: sync, all_flags: [-a, -b], then: deny}
      named: {command: drop, args: [live], then: deny}
      generated: {writes: [gen, '**/*.pem'], then: deny}
      secret: {reads: [.env], then: deny}"""
    write(project, patterns, f"{{claude: {{to: {SETTINGS}}}}}")
    project.write(".env", "A=1\n")
    project.ok("compile")
    refused = [
        *("shipit prod", "ls && (A=1 timeout 5 shipit 'prod' now)", "echo $(sudo shipit prod)"),
        *(
            "wipe -rf a",
            "wipe a -r",
            "wipe --all",
            "wipe a --all",
            "wipe a --all b",
            "wipe --all=x",
        ),
        *("sync -ba", "sync x -b y -a", "drop live", "drop -v live/a b"),
        *("echo a > gen/a", "touch docs/a.pem", "cat .env"),
    ]
    passed = [
        *(
            "shipit staging",
            "echo a > .env",
            "echo shipit prod",
            "wipe --all-but a",
            "sync -a",
            "drop lively",
        ),
        *("bash -c 'shipit prod'", "shipit -v prod", "wipe -fr a"),  # where the host is weaker
    ]
    fakes = ["shipit", "wipe", "sync", "drop", "sudo"]
    outcomes = drive(project.root, [*refused, *passed], fakes=fakes)
    loaded = jevc.load(project.root / "g").patterns.values()
    for line, outcome in zip([*refused, *passed], outcomes, strict=True):
        modelled = any(
            claude.matches(tested, {"tool": "Bash", "command": line}) for tested in loaded
        )
        assert outcome.refused == modelled == (line in refused), line
    assert not outcomes[0].ran and outcomes[len(refused)].ran == ["shipit staging"]


@pytest.mark.parametrize("host", [bouncer, toolgate, claude])
@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ({"command": ("sudo",)}, "sudo apt install x"),
        ({"command": ("rm",), "args": ("./data",)}, "rm -r data"),
        ({"command": ("git commit",), "flags": ("-n",)}, 'git commit -m "fix(a): `b`" -n'),
    ],
)
def test_everyday_form_is_carried(host, keys, line):
    assert host.matches(Pattern("p", **keys), {"tool": "Bash", "command": line})


@pytest.mark.parametrize(
    ("tool", "shells"),
    [
        ("", {"Bash", "PowerShell"}),
        (", tool: Bash", {"Bash"}),
        (", tool: PowerShell", {"PowerShell"}),
    ],
)
def test_permissions_cover_each_shell_that_the_pattern_takes(project, tool, shells):
    write(project, pattern(f"command: shipit prod{tool}"))
    policy = json.loads(project.ok("emit-policy", "--for", "claude", "g.jevc.yaml").out)
    assert set(policy["permissions"]["deny"]) == {f"{shell}(shipit prod *)" for shell in shells}


def test_toolgate_keeps_its_own_protection_or_says_what_changes(project):
    write(project, SHIP)
    policy = yaml.safe_load(project.ok("emit-policy", "--for", "toolgate", "g.jevc.yaml").out)
    assert policy.keys() == {"fail_mode", "rules"}
    rule = "rules: {r: {when: {a: {gte: 0.8}}, then: deny}}"
    write(project, f"decisions: {{{noul('a')}}}\n{rule}")
    run = project.ok("emit-policy", "--for", "toolgate", "g.jevc.yaml")
    assert not yaml.safe_load(run.out).keys() & {"gated_tools", "unattended"}
    assert "ask from 0.8, not from 0.55" in run.err and "deny from" not in run.err


@pytest.mark.parametrize("host", ALL)
def test_wrappers_of_the_spec_are_a_caveat(project, host):
    case = {"id": "wrapped", "state": {"tool": "Bash", "command": "dev shipit prod"}}
    project.write("cases.yaml", yaml.safe_dump({"cases": [case | {"verdict": "deny"}]}))
    write(project, f"wrappers: [dev]\ncases: cases.yaml\n{SHIP}", host)
    text = project.ok("compile").text
    assert "may miss a command behind `dev`" in text and "misses `wrapped`" in text


@pytest.mark.parametrize(
    ("line", "fires"),
    [
        ("ls; ShipIt.exe PROD now", True),
        ("& 'shipit' prod", True),
        ("$x = shipit prod", True),
        ("if ($true) { shipit prod }", True),
        ("shipit staging", False),
        ("echo 'a; shipit prod'", False),
        (r".\shipit.exe prod", False),
    ],
)
def test_model_of_powershell_permissions_gives_what_claude_code_was_seen_to(line, fires):
    ship = Pattern("ship", command=("shipit prod",))
    assert claude.matches(ship, {"tool": "PowerShell", "command": line}) == fires
