import pytest

from jevc.matching.call import Call
from jevc.matching.doubts import why_unknown
from jevc.matching.patterns import match_call
from tests.matching.tables import ROOT, pattern

GENERATED = pattern(writes=["gen", "**/*.lock"])
ON_MAIN = pattern(command="git commit", field="branch", comparisons=(("is", "main"),))


@pytest.mark.parametrize(
    ("tested", "line", "sentence"),
    [
        (GENERATED, 'ls; cp "$from" "$to"', 'value of `"$from"` and `"$to"` in `cp "$from"'),
        (GENERATED, "cd $x && sed -i $script a", "The folder in which `sed -i $script a` runs"),
        (GENERATED, 'eval "$(ssh-agent -s)"', '`eval "$(ssh-agent -s)"` runs a command that is'),
        (GENERATED, "cat list | xargs rm", "The operands of `xargs rm` are known only"),
        (GENERATED, "rm -r build", "`rm -r build` may write files under `build`"),
        (GENERATED, "rm g*/a", "`rm g*/a` writes `g*/a`, which may take in"),
        (GENERATED, "git restore gen/a", "`git restore gen/a` names `gen/a`, and may write it"),
        (GENERATED, "a && cd gen; rm b", "What `rm b` does depends on whether an earlier part"),
        (GENERATED, "ls; echo 'a", "The line cannot be read as shell from `'a` on"),
        (GENERATED, "ls; cat <<EOF\na", "cannot be read as shell from `<<EOF` on"),
        (GENERATED, 'rg "a`|b`"', "The backticks at `|b` hold no valid command"),
        (pattern(command="ship prod"), "ship --zone a prod", "write it as `--name=value`"),
        (ON_MAIN, "git switch a; git commit", "The branch on which `git commit` lands"),
        (pattern(field="content", regex="a"), "ls", "The state has no `content`."),
    ],
)
def test_the_reason_names_the_part_at_fault(tested, line, sentence):
    call = Call({"tool": "Bash", "command": line, "branch": "main"}, ROOT)
    assert match_call(tested, call) is None
    assert sentence in why_unknown(tested, call)
