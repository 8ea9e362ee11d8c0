"""Arguments to flags and operands, with what is known of common programs."""

import re
from typing import NamedTuple

from jevc.shell.model import Words, program_name, without_exe

_GREP = (
    "-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir "
    "--after-context --before-context --context"
)
_COPY = "-t -S --target-directory --suffix"
_PULL_REQUEST = (
    "-R -F -H -B -l -a -r -m -p -T --repo --body-file --head --base --label --assignee --reviewer "
    "--milestone --project --template --add-label --remove-label --add-reviewer --add-assignee"
)
_MESSAGE = "-m -F --message --file"

# Options that take a value, which is then neither a flag nor an operand. Of any other program,
# an option's value counts as an operand.
_VALUE_OPTIONS = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
    "git commit": f"{_MESSAGE} -C -c -t --author --date --fixup --squash --trailer --template "
    "--reuse-message --reedit-message --cleanup",
    "git merge": f"{_MESSAGE} -s -X --strategy --strategy-option",
    "git tag": f"{_MESSAGE} -u --local-user",
    "git notes": _MESSAGE,
    "git stash": "-m --message",
    "git push": "-o --push-option --receive-pack",
    "git clean": "-e --exclude",
    "git log": "-n -S -G --grep --author --since --until",
    "git grep": _GREP,
    "gh": "-b -t --body --title --notes",
    "curl": "-d -H -o -T --data --data-raw --header --output --upload-file",
    "wget": "-O -o --output-document --output-file",
    "cp": _COPY,
    "mv": _COPY,
    "ln": _COPY,
    "install": f"{_COPY} -m -o -g --mode --owner --group",
    "rsync": "-e -f --rsh --filter --exclude --include --exclude-from --files-from",
    "mkdir": "-m --mode",
    "touch": "-d -r -t --date --reference",
    "truncate": "-s -r --size --reference",
    "shred": "-n -s --iterations --size",
    "head": "-n -c --lines --bytes",
    "tail": "-n -c -s --lines --bytes --pid",
    "cut": "-b -c -d -f --delimiter --fields",
    "sort": "-k -o -t -S -T --key --output --field-separator",
    "sed": "-e -f -l --expression --file",
    "awk": "-f -F -v --file",
    "perl": "-e -E -I -M -m",
    "jq": "-f --from-file --indent",
    "grep": _GREP,
    "rg": f"{_GREP} -g -t -T -r --glob --type --type-not --replace",
    "find": "-name -iname -path -ipath -regex -iregex -type -perm -size -mtime -mmin -atime "
    "-ctime -newer -user -group -maxdepth -mindepth -printf",
}
# More options that take a value. Theirs stay operands, so that `args` can match them.
_SETTINGS = {
    "kubectl": "-n --namespace --context --kubeconfig",
    "helm": "-n --namespace --kube-context",
    "docker": "-f -p -H --file --project-name --env-file --profile --context --host",
    "npm": "-w --workspace --prefix",
    "pnpm": "-C -F --dir --filter",
    "yarn": "--cwd",
    "uv": "--directory --project",
    "make": "-C -f --directory --file",
    "aws": "--profile --region",
    "gh": "-R -F -H -X -B --repo --body-file --notes-file --input",
    "gh pr create": _PULL_REQUEST,
    "gh pr edit": _PULL_REQUEST,
    "git checkout": "-b -B --orphan",
    "git switch": "-c -C --create --force-create --orphan",
    "git worktree": "-b -B --reason",
    "git branch": "-u --set-upstream-to",
    "git restore": "-s --source",
    "git rebase": "-x -s -X --exec --onto --strategy --strategy-option",
    "git pull": "-s -X --strategy --strategy-option",
    "git cherry-pick": "-m -X --mainline",
    "git revert": "-m -X --mainline",
    "git clone": "-b -o -c --branch --origin --config --depth",
    "git diff": "-S -G",
    "git blame": "-L",
    "git log": "-L",
    "curl": "-A -b -c -D -e -F -K -m -u -w -x -X --data-ascii --data-binary --data-urlencode "
    "--json --form --config --cookie --cookie-jar --dump-header --output-dir --request --user "
    "--user-agent --write-out --max-time --retry",
    "wget": "-a -i -P -t -T -U --directory-prefix --input-file --post-file --body-file --header",
    "rsync": "-B -T --backup-dir --bwlimit --chmod --chown --compare-dest --copy-dest --link-dest "
    "--include-from --log-file --max-size --min-size --port --rsync-path --suffix --timeout",
    "scp": "-c -F -i -J -l -o -P -S",
    "awk": "-i -e --include --source",
    "jq": "--arg --argjson --slurpfile --rawfile",
    "rg": "-E -j -M --iglob --encoding --threads --max-columns --max-depth --max-filesize --sort "
    "--color --type-add --ignore-file",
    "uniq": "-f -s -w",
    "paste": "-d --delimiters",
    "column": "-c -o -s",
    "bat": "-l -r --language --line-range",
    "ruby": "-e -I -r",
    "xxd": "-c -g -l -s",
    "base64": "-o -w --output",
    "diff": "-x -I -U --exclude --label",
    "patch": "-i -o -p -d --input --output",
    "tar": "-C --directory",
    "unzip": "-d",
    "mktemp": "-p --suffix",
}
# Options whose value, if any, is the rest of the same argument: `sed -i.bak`, `git status -uno`.
_ATTACHED_VALUE = {
    "sed": "i",
    "perl": "i",
    "ruby": "i",
    "xargs": "ile",
    "git commit": "uS",
    "git status": "u",
    "git diff": "UMC",
    "make": "jIl",
    "pytest": "kmnprW",
    "python": "cmWX",
    "python3": "cmWX",
    "psql": "cdfhpU",
    "mysql": "ehpPuD",
    "ssh": "iloFJLpR",
    "tar": "C",
    "kubectl": "clo",
}
_TWO_VALUES = ("--arg", "--argjson", "--slurpfile", "--rawfile")  # jq's
# Other names of programs whose options and effects are in the tables.
_SAME_AS = {
    **{f"g{name}": name for name in ("sed", "awk", "grep", "find", "xargs", "cp", "mv", "rm")},
    **{f"g{name}": name for name in ("cat", "head", "tail", "sort", "ln", "mktemp", "timeout")},
    **dict.fromkeys(("egrep", "fgrep", "zgrep"), "grep"),
    **dict.fromkeys(("mawk", "nawk"), "awk"),
    "batcat": "bat",
    "fdfind": "fd",
}
# Programs for which `-name` is one flag, not four.
_LONG_SINGLE_DASH = (
    "find go java javac gcc g++ cc clang clang++ swift swiftc xcodebuild terraform tofu packer "
    "openssl ffmpeg pwsh powershell"
)
_FLAG = re.compile(r"--?[^\s=\0-\6-][^\s=\0-\6]*")
_LETTERS = re.compile(r"[A-Za-z0-9]*")


class Option(NamedTuple):
    flag: str
    value: str | None = None


class Arguments(NamedTuple):
    name: str  # as the tables have it: `sed` for `gsed`, and `git rm`
    words: Words
    options: list[Option]
    operands: list[str]
    after_flag: dict[int, bool]  # operands that may be a flag's value, and whether they surely are
    leading: list[Option]  # git's own, before the subcommand
    after_dashes: list[str]

    @property
    def positional(self) -> list[str]:
        """The operands that are neither a flag's value nor git's subcommand."""
        own = [word for index, word in enumerate(self.operands) if not self.after_flag.get(index)]
        return own[1:] if self.name.startswith("git ") else own

    def has(self, *flags: str) -> bool:
        return any(option.flag in flags for option in self.options)

    def values(self, *flags: str) -> list[str]:
        return [value for flag, value in self.options if flag in flags and value is not None]


def split_arguments(words: Words) -> Arguments:
    name, position = gnu_name(program_name(words)), 1
    leading: list[Option] = []
    if name == "git":
        leading, position = leading_options(words, _VALUE_OPTIONS["git"])
        name = " ".join(("git", *words[position : position + 1]))
    with_value = _VALUE_OPTIONS.get(name, "").split()
    arguments = Arguments(name, words, [], [], {}, leading, [])
    while position < len(words) and words[position] != "--":
        word = words[position]
        if _FLAG.match(word):
            options, position = _read_flag(words, position, name, with_value)
            arguments.options.extend(options)
            _note_value(arguments, _at(words, position))
        else:
            if name == "make" and "=" in word:  # a variable, which may come before the target
                arguments.after_flag[len(arguments.operands)] = True
            arguments.operands.append(word)
            position += 1
    arguments.after_dashes.extend(words[position + 1 :])
    arguments.operands.extend(arguments.after_dashes)
    return arguments


def leading_options(words: Words, with_value: str) -> tuple[list[Option], int]:
    """The options before the first operand, and the index of that operand."""
    options: list[Option] = []
    position = 1
    while position < len(words) and _FLAG.match(words[position]):
        found, position = _read_flag(words, position, program_name(words), with_value.split())
        options += found
    if _at(words, position) == "--":
        position += 1
    return options, position


def gnu_name(name: str) -> str:
    name = without_exe(name)
    return _SAME_AS.get(name, name)


def other_names(name: str) -> list[str]:
    return [other for other, same in _SAME_AS.items() if same == name]


def takes_value(name: str, flag: str) -> bool:
    return flag in _VALUE_OPTIONS.get(name, "").split()


def holds_flag(options: list[Option], flag: str) -> bool:
    """Whether the flag, as a pattern writes it, is among the options."""
    name, equals, value = flag.partition("=")
    if any(option.flag == name and (not equals or option.value == value) for option in options):
        return True
    held = {option.flag for option in options}
    return len(flag) > 2 and flag[1:].isalpha() and all(f"-{c}" in held for c in flag[1:])


def has_clusters(program: str) -> bool:
    """Whether `-rf` is two flags."""
    return program not in _LONG_SINGLE_DASH.split()


def _settings(name: str, words: Words) -> list[str]:
    subcommand = " ".join((name, *words[1:3]))
    return _SETTINGS.get(subcommand, _SETTINGS.get(name, "")).split()


def _note_value(arguments: Arguments, following: str | None) -> None:
    """The word after the last flag is an operand, and may also be that flag's value."""
    flag, value = arguments.options[-1]
    if value is not None or following is None or following == "--" or _FLAG.match(following):
        return
    is_value = flag in _settings(arguments.name, arguments.words)
    arguments.after_flag[len(arguments.operands)] = is_value
    if is_value and flag in _TWO_VALUES:
        arguments.after_flag[len(arguments.operands) + 1] = True
    if is_value or flag.startswith("--"):  # so that `--env prod` holds `--env=prod`
        arguments.options[-1] = Option(flag, following)


def _read_flag(
    words: Words, position: int, name: str, with_value: list[str]
) -> tuple[list[Option], int]:
    word, following = words[position], _at(words, position + 1)
    flag, equals, value = word.partition("=")
    whole = Option(flag, value if equals else None)
    if word in with_value:
        return [Option(word, following)], position + 2
    if word.startswith("--") or not has_clusters(name):
        return [whole], position + 1
    # docker's `-f` takes a value only before the subcommand.
    settings = [] if name == "docker" else _settings(name, words)
    options = _cluster(word, name, with_value + settings)
    last = options[-1]
    if len(flag) > 2 or equals:
        options.insert(0, whole)
    if last.flag in with_value and last.value is None:
        return [*options[:-1], Option(last.flag, following)], position + 2
    return options, position + 1


def _cluster(word: str, name: str, with_value: list[str]) -> list[Option]:
    """The letters of `-abc`, up to one whose value is the rest of the word."""
    options: list[Option] = []
    for end, letter in enumerate(word[1:], 2):
        flag = f"-{letter}"
        if not letter.isalnum() and name not in _VALUE_OPTIONS:
            break
        if flag in with_value or letter in _ATTACHED_VALUE.get(name, ""):
            return [*options, Option(flag, word[end:] or None)]
        options.append(Option(flag))
    if name not in _VALUE_OPTIONS and not _LETTERS.fullmatch(word, 1):
        return [Option(word[:2], word[2:] or None)]  # `-Dkey=value`, `-I/usr/include`
    return options


def _at(words: Words, position: int) -> str | None:
    return words[position] if position < len(words) else None
