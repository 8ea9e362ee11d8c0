"""Arguments to flags and operands, with what is known of common programs."""

import re
from typing import NamedTuple

from jevc.shell.model import program_name

_GREP = (
    "-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir "
    "--after-context --before-context --context"
)
_COPY = "-t -S --target-directory --suffix"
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
    "egrep": _GREP,
    "fgrep": _GREP,
    "rg": f"{_GREP} -g -t -T -r --glob --type --type-not --replace",
    "find": "-name -iname -path -ipath -regex -iregex -type -perm -size -mtime -mmin -atime "
    "-ctime -newer -user -group -maxdepth -mindepth -printf",
}
# Options before a subcommand. Their values stay operands, so that `args` can match them.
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
    "gh": "-R --repo",
}
# Options whose value, if any, is the rest of the same argument: `sed -i.bak`, `git status -uno`.
_ATTACHED_VALUE = {"sed": "i", "perl": "i", "git commit": "uS", "git status": "u", "xargs": "ile"}
# Programs for which `-name` is one flag, not four.
_LONG_SINGLE_DASH = (
    "find go java javac gcc g++ cc clang clang++ swift swiftc xcodebuild terraform tofu packer "
    "openssl ffmpeg pwsh powershell"
)
_FLAG = re.compile(r"--?[^\s=\0\1-][^\s=\0\1]*")
_LETTERS = re.compile(r"[A-Za-z0-9]*")


class Option(NamedTuple):
    flag: str
    value: str | None = None


class Arguments(NamedTuple):
    options: list[Option]
    operands: list[str]
    after_flag: dict[int, bool]  # operands that may be a flag's value, and whether they surely are
    leading: list[Option]  # git's own, before the subcommand

    def has(self, *flags: str) -> bool:
        return any(option.flag in flags for option in self.options)

    def values(self, *flags: str) -> list[str]:
        return [value for flag, value in self.options if flag in flags and value is not None]


def split_arguments(words: tuple[str, ...]) -> Arguments:
    name, position = program_name(words), 1
    leading: list[Option] = []
    if name == "git":
        leading, position = leading_options(words, _VALUE_OPTIONS["git"])
        name = " ".join(("git", *words[position : position + 1]))
    takes_value = _VALUE_OPTIONS.get(name, "").split()
    arguments = Arguments([], [], {}, leading)
    while position < len(words):
        word = words[position]
        if word == "--":
            arguments.operands.extend(words[position + 1 :])
            break
        if _FLAG.match(word):
            options, position = _read_flag(words, position, name, takes_value)
            arguments.options.extend(options)
            if options[-1].value is None and not _FLAG.match(_at(words, position) or "-x"):
                is_value = word in _SETTINGS.get(name, "").split()
                arguments.after_flag[len(arguments.operands)] = is_value
                if word.startswith("--"):  # so that `--env prod` holds `--env=prod`
                    arguments.options[-1] = Option(word, words[position])
        else:
            if name == "make" and "=" in word:  # a variable, which may come before the target
                arguments.after_flag[len(arguments.operands)] = True
            arguments.operands.append(word)
            position += 1
    return arguments


def leading_options(words: tuple[str, ...], takes_value: str) -> tuple[list[Option], int]:
    """The options before the first operand, and the index of that operand."""
    options: list[Option] = []
    position = 1
    while position < len(words) and _FLAG.match(words[position]):
        found, position = _read_flag(words, position, program_name(words), takes_value.split())
        options += found
    if _at(words, position) == "--":
        position += 1
    return options, position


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


def _read_flag(
    words: tuple[str, ...], position: int, name: str, takes_value: list[str]
) -> tuple[list[Option], int]:
    word, following = words[position], _at(words, position + 1)
    flag, equals, value = word.partition("=")
    whole = Option(flag, value if equals else None)
    if word in takes_value:
        return [Option(word, following)], position + 2
    if word.startswith("--") or not has_clusters(name):
        return [whole], position + 1
    options = [whole] if len(flag) > 2 or equals else []
    for index, letter in enumerate(word[1:], 2):
        if f"-{letter}" in takes_value:
            attached = word[index:]
            option = Option(f"-{letter}", attached or following)
            return [*options, option], position + (1 if attached else 2)
        # `-Dkey=value` and `-I/usr/include` are no clusters.
        if letter in _ATTACHED_VALUE.get(name, "") or (
            index == 2 and name not in _VALUE_OPTIONS and not _LETTERS.fullmatch(word, 1)
        ):
            return [*options, Option(f"-{letter}", word[index:])], position + 1
        options.append(Option(f"-{letter}"))
    return options, position + 1


def _at(words: tuple[str, ...], position: int) -> str | None:
    return words[position] if position < len(words) else None
