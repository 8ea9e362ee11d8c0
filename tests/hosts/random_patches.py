"""Random patches whose effect is known, and the same patches damaged."""

import difflib
import random

from jevc.errors import StateError
from jevc.hosts.patches import patch_calls

TEXTS = ("x = 1", "  indented", "+plus", "-minus", "@@ marks", "*** stars", "é \u2028 \f", "\ttab")
NAMES = ("a.py", "src/b c.ts", "déjà/vu.md", "+odd", "deep/er/file")
SCRAPS = ("\n", "\r", "@@", "*** ", "*** Move to:", "*** Add File:", "+", "-", " ", "\0", ":")


def lines(rng):
    """Each is unique, so that a hunk fits one place."""
    return [f"{rng.choice(TEXTS)} #{rng.getrandbits(48)};" for _ in range(rng.randint(1, 12))]


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def hunks(rng, before, after):
    _, _, *body = difflib.unified_diff(before, after, n=rng.randint(1, 3), lineterm="")
    return ["@@" if line.startswith("@@") else line for line in body]


def edited(rng, before):
    after = list(before)
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(after))
        after[start : start + rng.randint(0, 2)] = lines(rng)[:2]
    return after


def random_patch(rng):
    """The patch, and the files before and after it."""
    rows, before, after = ["*** Begin Patch"], {}, {}
    for name in rng.sample(NAMES, rng.randint(1, 4)):
        action, old = rng.choice(("Add", "Delete", "Update", "Move")), lines(rng)
        if action == "Add":
            rows += [f"*** Add File: {name}", *(f"+{line}" for line in old)]
            after[name] = text(old)
            continue
        before[name] = text(old)
        if action == "Delete":
            rows.append(f"*** Delete File: {name}")
            continue
        rows.append(f"*** Update File: {name}")
        if action == "Move":
            name = f"moved/{name}"
            rows.append(f"*** Move to: {name}")
        new = edited(rng, old)
        rows += hunks(rng, old, new)
        after[name] = text(new)
    return rng.choice(("\n", "\r\n")).join([*rows, "*** End Patch", ""]), before, after


def check_sound(seed):
    patch, files, expected = random_patch(random.Random(seed))
    for call in patch_calls(patch):
        path = call.state["path"]
        if call.deletes:
            del files[path]
        elif call.whole is not None:
            files[path] = call.whole
        else:
            files[path] = files.pop(call.moved_from or path)
        for edit in call.edits:
            files[path] = files[path].replace(edit.old, edit.new, 1)
    assert files == expected


def check_damaged(seed):
    """Whatever else is lost, a file whose header is intact is still a call."""
    rng = random.Random(seed)
    patch, before, after = random_patch(rng)
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(patch))
        patch = patch[:start] + rng.choice(SCRAPS) + patch[start + rng.randint(0, 20) :]
    try:
        named = {call.state["path"] for call in patch_calls(patch)}
    except StateError:
        named = set()
    rows = patch.replace("\r\n", "\n").split("\n")
    for name in (*before, *after):
        if any(f"*** {action} File: {name}" in rows for action in ("Add", "Update", "Delete")):
            assert name in named
