"""What a line itself shows about its variables, loops and searches."""

import pytest

from jevc.matching.patterns import match
from tests.matching.tables import ROOT, pattern, table

GENERATED = pattern(writes="gen")
SECRETS = pattern(reads=[".env", "**/*.pem"])

VARIABLES = table(
    GENERATED,
    true=[
        'd=gen; echo x > "$d/a"',
        "d=tmp; d=gen; rm $d/a",
        "a=ge; a+=n b=$a/x; rm ${b}",
        "export d=gen; bash -c 'rm $d/a'",
        "d=gen bash -c 'rm $d/a'",
        "env d=gen sh -c 'rm $d/a'",
        "sh -c 'rm $1' sh gen/a",
        "d=gen; (d=tmp); rm $d/a",
        "d=gen; d=tmp | cat; rm $d/a",
        "d=gen; d=tmp & rm $d/a",
        "d=gen; d=tmp true; rm $d/a",
        "d=gen; d=tmp rm $d/a",
        "d=gen; x=$(d=tmp); rm $d/a",
        "d=tmp; { d=gen; }; rm $d/a",
        "d=tmp; eval d=gen; rm $d/a",
        "both='a gen/a'; rm $both",
        "all='gen/*'; rm $all",
        'files=(a "gen/a b"); rm "${files[@]}"',
        "if a; then f=gen/a; else f=gen/b; fi; rm $f",
        "f=gen/a.go; rm ${f%.go}.bak",
        "f=x/gen; rm -r ${f##*/}",
        "d=; rm ${d:-gen}/a",
        'rm "$PWD/gen/a"',
        "top=$(pwd); cd /tmp; rm $top/gen/a",
        'cd "$(git rev-parse --show-toplevel)/gen"; rm a',
        "cd gen; cd /tmp; cd -; rm a",
        "pushd /tmp; popd; rm gen/a",
        "rm $(dirname gen/a/b)",
        "rm $(echo gen/a)",
        "TMPDIR=gen; touch $(mktemp)",
        "touch $(mktemp -p gen)",
        "HOME=gen; touch ~/a",
        "wipe() { rm $1; }; wipe gen/a",
        "d=tmp; trap 'rm -r $d' EXIT; d=gen",
        "rm gen/$x",
    ],
    false=[
        'd=/tmp/x; echo x > "$d/a"',
        "d=gen; d=tmp; rm $d/a",
        "d=gen; rm '$d'/a",
        "both='a gen/a'; rm \"$both\"",
        "cd /tmp && d=$(mktemp -d) && cd $d && touch gen; rm $d/a",
        't=$(mktemp "${TMPDIR:-/tmp}/a.XXXXXX"); cat > "$t" <<E\nx\nE',
        "t=$(mktemp).md; echo > $t",
        "d=$(mktemp -d); trap 'rm -r \"$d\"' EXIT",
        'clean() { rm -r "$d"; }; trap clean EXIT; d=$(mktemp -d)',
        "wipe() { rm $1; }; wipe a",
        "echo > /tmp/t-$$.log > $TMPDIR/a > $HOME/a > log-$(date +%s)",
        "if a; then f=/tmp/a; else f=b; fi; rm $f",
        "mkdir -p /tmp/x && cd /tmp/x; rm gen/a",
        "rm build/$x /tmp/$x",
    ],
    unknown=[
        "d=tmp; a && d=gen; rm $d/a",
        "d=gen; cd x && d=tmp; cd -; rm $d/a",
        "d=gen; if a; then d=tmp; fi; rm $d/a",
        "d=tmp; case $x in a) d=gen;; esac; rm $d/a",
        "d=tmp; while a; do rm $d/a; d=gen; done",
        "d=tmp; while a; do d=gen; b && break; d=tmp; done; rm $d/a",
        "d=tmp; read d; rm $d/a",
        "d=tmp; printf -v d gen; rm $d/a",
        "d=tmp; source settings; rm $d/a",
        "d=tmp; set_it() { d=gen; }; set_it; rm $d/a",
        "d=tmp; declare -n r=d; r=gen; rm $d/a",
        "d=tmp; d[0]=gen; rm $d/a",
        "d=; : ${d:=gen}; rm $d/a",
        "d=tmp; bash -c 'rm $d/a'",
        "d=tmp; wipe() { rm $d/a; }",
        "d=$(cat name); rm $d/a",
        "d=a:gen; IFS=:; rm -r $d",
        "x=$(echo ../gen | cat -n); rm build/$x",
        "rm build/$x/../../a",
        "cd missing || cd gen; rm a",
        "cd app || true; rm gen/a",
        "cd app 2>/dev/null; rm gen/a",
        "rm /projects/$x",
        "rm /projects/*/gen/a",
    ],
)

LOOPS = table(
    GENERATED,
    true=[
        "for d in lib gen; do rm $d/a; done",
        "for f in gen/*.ts; do rm $f; done",
        "for d in {lib,gen}; do (cd $d && rm a); done",
        "d=tmp; for i in 1 2; do rm $d/a; d=gen; done",
        "find gen -name '*.ts' | while read -r f; do rm $f; done",
        'while IFS= read -r f; do rm "$f"; done < <(find gen)',
        "echo a gen/a | xargs rm",
        "parallel rm ::: a gen/a",
    ],
    false=[
        "for f in a b lib/*.ts; do rm $f; done",
        "for i in $(seq 1 500) {1..500}; do touch out$i.txt; done",
        "for d in lib doc; do cd $d; rm a; cd ..; done",
        "for f in $(git ls-files lib); do rm $f; done",
        "find lib -type f | sort | head -n 3 | xargs rm",
        "grep -rl x lib | xargs sed -i s/x/y/",
    ],
    unknown=[
        "for f in $(cat list); do rm $f; done",
        "for f; do rm $f; done",
        "for d in gen lib; do a && break; done; rm $d/a",
        "find lib | sed s/lib/gen/ | xargs rm",
        "find lib -printf '%P\\n' | xargs rm",
    ],
)

KNOWN_PARTS = [
    *table(
        SECRETS,
        true=["cat keys/$name.pem", "find . -name '*.pem' -exec cat {} +"],
        false=[
            'cat "$DIR/main.go"',
            'cd "$DIR" && cat main.go',
            "cat $name.json packages/*/package.json src/**/*.go",
            "find . -name '*.go' -exec wc {} +",
            r"find . \( -name '*.go' -o -name '*.md' \) -not -path '*/x/*' | xargs cat",
            "find . -name node_modules -prune -o -name '*.ts' -print | xargs cat",
            "rg --files -g '*.go' | xargs cat",
            r"git diff --name-only | grep '\.go$' | xargs cat",
            r"git ls-files src | grep -E '\.(ts|tsx)$' | xargs cat",
            'jq --arg name "$x" . a.json',
        ],
        unknown=[
            'cat "$DIR/.env"',
            'cat "$DIR/app/.env"',
            'cat "$DIR/$name"',
            "cat $DIR/a.pem",
            "find . -exec cat {} \\; -name '*.go'",
            "find . -name '*.go' -o -type f -exec cat {} +",
            r"git ls-files | grep -v '\.go$' | xargs cat",
            r"git ls-files | grep '\.go' | xargs cat",
            r"git diff --name-only | grep -E '\.(go|env)$' | xargs cat",
            "find . ! -name '*.go' -exec cat {} +",
            "find . -name '*env' -exec cat {} +",
        ],
    ),
    *table(
        pattern(reads="~/.ssh"),
        true=[
            'for f in ~/.ssh/*; do cat "$f"; done',
            "keys=~/.ssh; cat $keys/id",
            "cat $(echo ~/.ssh/id)",
            "find ~/.ssh | xargs -I{} sh -c 'cat \"{}\"'",
        ],
        false=["keys='~/.ssh'; cat $keys/id"],
    ),
    *table(pattern(reads="**/.env*"), false=["find . -name '*.go' | xargs cat"]),
    *table(pattern(reads=["~/.ssh", ".github"]), unknown=['cat "$DIR/a.pub"']),
    *table(
        pattern(writes="db/001.sql"),
        false=["touch db/$$.log"],
        unknown=["for i in $(seq 3); do rm db/00$i.sql; done"],
    ),
    *table(
        pattern(command="rm", flags="-r", except_args=["/tmp", "**/node_modules"]),
        true=["d=src; rm -r $d", "rm -r /tmp/$x", "a && d=/tmp/a; rm -r $d src"],
        false=[
            'scratch=$(mktemp -d); rm -r "$scratch"',
            "rm -r $TMPDIR/a /tmp/a-$$",
            "find . -name node_modules -prune -exec rm -r {} +",
        ],
    ),
    *table(
        pattern(command="git push", flags="-f"),
        true=["how=-f; git push $how", "g='git push'; $g -f", "$(which git) push -f"],
        unknown=["how=-q; a && how=-f; git push $how"],
    ),
    *table(pattern(command="rm", args="~"), true=['rm -r "$HOME"']),
]


@pytest.mark.parametrize(("tested", "state", "truth"), VARIABLES + LOOPS + KNOWN_PARTS)
def test_tool_call(tested, state, truth, monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert match(tested, state, ROOT) is truth
