"""The names that follow from a spec's own."""

import posixpath

SUFFIX = ".jevc.yaml"
CASES_SUFFIX = ".cases.yaml"  # where `lift` puts cases when the spec lists no file


def spec_name(path: str) -> str:
    name = posixpath.basename(path)
    return name.removesuffix(SUFFIX) if name.endswith(SUFFIX) else posixpath.splitext(name)[0]


def beside(spec_path: str, suffix: str) -> str:
    return posixpath.join(posixpath.dirname(spec_path), spec_name(spec_path) + suffix)


def lock_path(spec_path: str) -> str:
    return beside(spec_path, ".jevc.lock")
