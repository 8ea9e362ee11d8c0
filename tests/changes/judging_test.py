import pytest

from jevc.changes.code import LANGUAGES, mistake
from jevc.changes.judging import judge
from jevc.errors import ApiError
from jevc.limits import ASKED_CHARACTERS
from jevc.program.change import Change, Commit, FileChange, PullRequest, Unreadable, by_path
from tests.support.changes import file, one_rule, program_of

BARE = "adds: '^\\s*except:$'"
ANY = "language: typescript, adds_code: {kind: predefined_type, regex: ^any$}"
SECRET = """
patterns:
  source: {changes: ["**", "!tests/**"]}
decisions:
  secret: {kind: noul, instructions: Does `content` hold a key?}
rules:
  no_secret: {when: {source: true, secret: true}, then: deny}
"""


def places(program, *files, at="merge", **rest):
    firings = judge(program, Change(files, **rest), at).firings
    return [(firing.path, firing.line, firing.column) for firing in firings]


def unreadable(path):
    def texts():
        raise Unreadable("it is too large")

    return FileChange(path, "modified", texts)


@pytest.mark.parametrize(
    ("key", "paths"),
    [("changes", ["new", "old", "kept"]), ("creates", ["new"]), ("deletes", ["old"])],
)
def test_path_keys(key, paths):
    files = [
        file("new", after="x"),
        file("old", before="x"),
        file("kept", "x", "y"),
        file("b", "", ""),
    ]
    found = places(one_rule(f"{key}: ['*', '!b']"), *files)
    assert found == [(path, None, 1) for path in paths]


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [
        ("a\n", "a\n\n  except:\n", (3, 3)),
        ("a\r\n", "\ufeffexcept:\r\na\r\n", (1, 1)),
        ("a\nexcept:\nb\n", "c\nexcept:\nd\na\nexcept:\nb\n", (2, 1)),
        ("a\nexcept:\nb\n", "c\na\nexcept:\nb\nd\nexcept:\ne\n", (6, 1)),
        ("a\nexcept:\n", "except:\na\nb\n", None),
        ("except:\n", "if a:\n    except:\n", None),
        ("except:\n", None, None),
    ],
)
def test_adds_counts_matches_and_points_at_the_new_one(before, after, place):
    found = places(one_rule(BARE), file("a.py", before, after))
    assert found == ([("a.py", *place)] if place else [])


def test_removes_points_at_the_line_that_went():
    change = Change([file("a.py", "def test_a(): ...\ndef test_b(): ...\n", "def test_a(): ...\n")])
    (firing,) = judge(one_rule("removes: def test_"), change, "commit").firings
    assert (firing.line, firing.text, firing.is_removed) == (2, "def test_b(): ...", True)


@pytest.mark.parametrize(
    ("path", "after", "place"),
    [
        ("a.ts", "let é = 1; let a: any = 1\n", (1, 19)),
        ("a.tsx", "let b = <p>hi</p>\nlet a: any = 1\n", (2, 8)),
        ("a.ts", "// \udce9\nlet a: any = 1\n", (2, 8)),
        ("a.ts", "// any\nlet a = 'any'\n", None),
        ("a.md", "let a: any = 1\n", None),
    ],
)
def test_adds_code_sees_syntax_in_the_languages_files(path, after, place):
    assert places(one_rule(ANY), file(path, "", after)) == ([(path, *place)] if place else [])


def test_a_kind_of_one_grammar_leaves_the_other_files_alone():
    program = one_rule("language: typescript, adds_code: {kind: jsx_element}")
    text = "let a = <p>hi</p>\n"
    assert places(program, file("a.ts", "", "let a\n"), file("b.tsx", "", text)) == [
        ("b.tsx", 1, 9)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_ast_grep_has_each_listed_language(language):
    assert mistake({"regex": "x", "kind": "ERROR"}, language) is None


def test_all_tests_of_a_rule_concern_one_file():
    program = program_of(
        """
        patterns:
          source: {changes: [src]}
          prints: {adds: print}
        rules:
          r: {when: {source: true, prints: true}, then: deny}
        """
    )
    assert places(program, file("src/a", "", "x"), file("b", "", "print")) == []
    assert places(program, file("src/a", "", "print")) == [("src/a", 1, 1)]


def test_a_companion_may_be_anywhere_in_the_change():
    program = one_rule("changes: [src], without_changes: [tests]")
    assert places(program, file("src/a", "", "x")) == [("src/a", None, 1)]
    assert places(program, file("src/a", "", "x"), at="commit") == []
    assert places(program, file("src/a", "", "x"), file("tests/a", "x")) == []


def test_a_rule_that_names_no_file_runs_once_even_on_an_empty_change():
    assert places(one_rule("without_changes: [CHANGELOG.md]")) == [(None, None, 1)]


def test_each_commit_is_judged_with_its_own_files():
    program = one_rule("changes: [api], field: commit.message, not_regex: '^api: '")
    api, other = file("api/a", "", "x"), file("b", "", "x")
    commits = [
        Commit("1", "api: add", "A", by_path([api])),
        Commit("2", "Fix", "A", by_path([api, other])),
        Commit("3", "Tidy", "A", by_path([other])),
        Commit("4", None, "A", by_path([api])),
    ]
    judgement = judge(program, Change([api, other], commits), "merge")
    (firing,) = judgement.firings
    assert (firing.commit, firing.path) == ("2", "api/a")
    assert judgement.passed_over == {"p": "4"}


def test_a_message_that_git_wrote_hides_no_file_that_breaks_a_rule_by_itself():
    program = program_of("""
        patterns:
          vendored: {changes: [vendor]}
          draft: {field: commit.message, regex: WIP}
          source: {changes: [src]}
        rules:
          either: {when: [{vendored: true}, {source: true, draft: true}], then: deny}
    """)
    files = [file("vendor/a", "", "x"), file("src/a", "", "x")]
    judgement = judge(program, Change(files, [Commit("1", None, "A", by_path(files))]), "merge")
    assert [firing.path for firing in judgement.firings] == ["vendor/a"]
    assert judgement.passed_over == {"either": "1"}


def test_a_failed_request_keeps_the_answers_before_it():
    program = program_of("""
        patterns: {source: {changes: [src]}}
        decisions: {leaks: {kind: noul, instructions: Does `content` hold a key?}}
        rules: {no_keys: {when: {source: true, leaks: true}, then: deny}}
    """)

    def ask(state, _questions):
        if state["path"] != "src/a":
            raise ApiError("no answer")
        return {"leaks": {"type": "noul", "noul": 0.99}}

    change = Change([file("src/a", "", "key"), file("src/b", "", "x")])
    judgement = judge(program, change, "stop", ask, is_ask_optional=True)
    assert [firing.path for firing in judgement.firings] == ["src/a"]
    assert "no answer" in judgement.not_checked["no_keys"]
    with pytest.raises(ApiError):
        judge(program, change, "stop", ask)


def test_a_finding_in_a_message_points_at_its_line():
    program = one_rule("field: commit.message, regex: '(?im)^co-authored-by:.*claude$'")
    commit = Commit("1", "Fix\r\n\r\nCo-authored-by: Claude\r\n", "A", {})
    (firing,) = judge(program, Change([], [commit]), "commit").firings
    assert (firing.field, firing.line, firing.text) == (
        "commit.message",
        3,
        "Co-authored-by: Claude",
    )


@pytest.mark.parametrize(
    ("keys", "known", "why"),
    [
        ("field: commit.author, regex: bot", {"commits": [Commit("1", "m", "bot", {})]}, "message"),
        ("field: branch, is: main, at: merge", {"branch": "main"}, "no branch"),
        (
            "field: pull_request.title, not_regex: '^fix'",
            {"pull_request": PullRequest("Oops", "", [])},
            "pull request",
        ),
    ],
)
def test_a_rule_whose_field_is_not_known_is_listed(keys, known, why):
    judgement = judge(one_rule(keys), Change([]), "merge")
    assert judgement.firings == []
    assert why in judgement.not_checked["p"]
    assert len(judge(one_rule(keys), Change([], **known), "merge").firings) == 1


def test_an_unreadable_file_is_unknown_and_only_where_its_text_matters():
    program = one_rule(f"changes: [src], {BARE}")
    (firing,) = judge(program, Change([unreadable("src/a"), unreadable("b")]), "merge").firings
    assert (firing.path, firing.verdict, firing.cause) == ("src/a", "ask", "it is too large")


def test_a_regex_that_runs_out_of_time_is_unknown(monkeypatch):
    monkeypatch.setattr("jevc.changes.files.FILE_REGEX_SECONDS", 0.01)
    change = Change([file("a", "", "a" * 60 + "b")])
    (firing,) = judge(one_rule("adds: '^(a|aa)+$'"), change, "merge").firings
    assert (firing.verdict, firing.is_certain) == ("ask", False)


def test_otherwise_applies_at_call_alone():
    program = program_of("otherwise: deny\npatterns: {p: {changes: [a], then: ask}}")
    assert places(program, file("b", "", "x")) == []


def test_a_decision_gets_the_added_text_as_an_edit():
    states = []

    def ask(state, questions):
        states.append(state)
        return {"secret": {"noul": 0.9 if "KEY" in state["content"] else 0.5}}

    files = [
        file("a", "old\n", "old\nKEY = 1\n"),
        file("b", "", "maybe"),
        file("moved", "x\ny\n", "y\nx\n"),
        file("gone", "KEY"),
        file("tests/c", "", "KEY"),
    ]
    firings = judge(program_of(SECRET), Change(files), "commit", ask).firings
    assert states == [
        {"tool": "Edit", "path": "a", "content": "KEY = 1"},
        {"tool": "Edit", "path": "b", "content": "maybe"},
    ]
    assert [(firing.line, firing.verdict) for firing in firings] == [(2, "deny"), (1, "ask")]
    assert firings[1].cause == "the model is not sure: `secret` is 0.5"


def test_long_text_is_asked_in_parts():
    def ask(state, questions):
        assert len(state["content"]) <= ASKED_CHARACTERS
        return {"secret": {"noul": float("KEY" in state["content"])}}

    change = Change([file("a", None, "some line\n" * 5000 + "KEY\n")])
    (firing,) = judge(program_of(SECRET), change, "commit", ask).firings
    assert 3500 < firing.line <= 5001


def test_without_a_model_only_the_rules_that_need_it_go_unchecked():
    program = program_of(SECRET)
    assert judge(program, Change([file("tests/a", "", "x")]), "commit") == ([], {}, {})
    assert list(judge(program, Change([file("a", "", "x")]), "commit").not_checked) == ["no_secret"]
