"""Classes of English words, and a sentence as the cues read it."""

import re

from jevc.prose.bans import plain

CODE = "`"  # stands for a code span, a link's target or a path
CODE_SPAN = r"(?<!`)`++([^`]++)`+"

_LITERAL = rf"{CODE_SPAN}|\]\([^()\s]*+\)|(?<!\S)(?:@\S+|[^\s/]*/\S*|--\w\S*)"
_LINK_OR_TAG = r"\[(?:[ xX]\] )?|</?[a-z][^<>]*>|<!--|-->"


def word_class(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_class(
    """a about above after again against all also always an and another any anything are as at avoid
    be because been before being below between both but by can cannot could did do does don during
    each either ever every everything for from had has have here how i if in inside instead into is
    it its just may more most must my never no none nor not nothing now of off on once one only onto
    or other our out over own per please rather s same shall should since so some such t than that
    the their them then there these they this those through to too under unless until up very via
    was we were what when whenever where whether which while who why will with within without would
    yet you your"""
)

# Seldom nouns, so a sentence that starts with one gives an order.
VERBS = word_class(
    """accept add adhere align allow annotate answer append apply ask assign be begin bump choose
    classify confirm conform consider consult convert create declare decide define delete describe
    disable emit enable enforce ensure exclude execute explain expose extend extract fetch finish
    follow generate give implement include indent inform inspect install invoke keep let maintain
    make mention mock modify move notify obey omit organise organize prefer prepend preserve provide
    pull put raise read rebase rebuild refer regenerate register remember remove rename replace
    reply rerun resolve respect respond restart reuse rewrite run send speak specify squash stick
    submit summarise summarize tell throw translate treat try use validate verify wait wrap write"""
)
# These start labels as well: "Build commands", "Test files".
NOUN_VERBS = word_class(
    """attach branch build call change check clean close comment commit copy cover deploy document
    edit end export fix flag format group handle import label limit link lint list log mark match
    merge mirror name open order output pass pin pipe place point post prefix push quote record
    reference release report return review save search set show sign sort split stage start store
    suffix sync tag target test track update upgrade work"""
)


def masked(sentence: str) -> str:
    """Its own words, in their own case, with CODE for all that is literal."""
    return re.sub(_LITERAL, CODE, re.sub(_LINK_OR_TAG, "", sentence)).strip()


def words(sentence: str) -> list[str]:
    return re.findall(r"\b[^\W\d_]+\b", plain(masked(sentence)))
