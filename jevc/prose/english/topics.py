"""What a rule names, to notice another sentence that speaks of the same thing."""

import re
from itertools import pairwise

from jevc.prose.english.words import CODE_SPAN, FUNCTION_WORDS, words

Term = frozenset[str]

# Any instruction file is full of these, so they name nothing by themselves.
_COMMON = """add agent change code command commit create directory edit file folder hand make modify
new project read repository run test use user work write"""
_TOP_FOLDER = r"(?<![\w./-])(?:\./)?([\w.-]++)/"


def named_by(rule: str) -> set[Term]:
    """Its commands, flags and paths, and each two words that stand together in it."""
    terms = set()
    for span in re.findall(CODE_SPAN, rule):
        tokens = _tokens(span)
        terms.add(frozenset(tokens[:2]))
        terms.update(frozenset([token]) for token in tokens if token.startswith("`--"))
    common = set(map(_stem, _COMMON.split()))
    stems = _stems(rule)
    terms.update(pair for pair in _pairs(stems) if not pair <= common)
    rare = frozenset(stems) - common
    if len(rare) == 1 and not re.search(CODE_SPAN, rule):
        terms.add(rare)
    return terms - {frozenset()}


def mentioned_in(sentence: str, is_code: bool = False) -> set[Term]:
    """Every term that the sentence holds."""
    stems = _stems(sentence)
    tokens = _tokens(sentence)
    # "Force push" is also named by `git push --force`, in backticks or not.
    spelled_out = _stems(re.sub(r"[`-]", " ", sentence))
    # Outside backticks, `any` and `main` are only words.
    literal = [token for token in tokens if is_code or not token[1:].isalpha()]
    literal += _tokens(" ".join(re.findall(CODE_SPAN, sentence)))
    literal += [f"`{folder}" for folder in re.findall(_TOP_FOLDER, sentence.lower())]
    pairs = _pairs(stems) | _pairs(spelled_out) | _pairs(tokens)
    return {frozenset([word]) for word in stems + literal} | pairs


def _tokens(code: str) -> list[str]:
    """Each starts with a backtick, which keeps it apart from the same word in prose."""
    found = (token.rstrip("./-").removeprefix("./") for token in re.findall(r"[\w./-]+", code))
    return [f"`{token.lower()}" for token in found if token]


def _stems(sentence: str) -> list[str]:
    return [_stem(word) for word in words(sentence) if word not in FUNCTION_WORDS]


def _stem(word: str) -> str:
    """The same for "push", "pushes" and "pushing", and for "commit" and "committed"."""
    return re.sub(r"(?<=\w{3})(?:(?<=(\w))\1)?(?:ing|ed|es|e|s)?$", "", word, count=1)


def _pairs(sequence: list[str]) -> set[Term]:
    return {frozenset(pair) for pair in pairwise(sequence) if pair[0] != pair[1]}
