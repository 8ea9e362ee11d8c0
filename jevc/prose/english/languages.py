"""Whether a sentence is in a language that the cues cannot read."""

import re

from jevc.prose.english.words import FUNCTION_WORDS, NOUN_VERBS, VERBS, masked, word_class, words

_LAST_LATIN_LETTER = "\u024f"
_ACCENTED = "[\u00c0-\u024f]"
_LOANS = "(?i)café|résumé|naïve|façade|cliché|déjà|rôle|crème|entrée|piñata|jalapeño|über\\b"
_ENGLISH_ENDINGS = ("ing", "ed", "ly", "ness", "ful", "less", "ity", "ies", "ous", "ght", "ship")
# English has these too, so they show neither language.
_SHARED = word_class("a an as also do i in no on per s so t")
_ENGLISH = (FUNCTION_WORDS | VERBS | NOUN_VERBS) - _SHARED
# The commonest words and the negations of the languages in Latin script, less English look-alikes.
_FOREIGN = word_class(
    """le la les des du une est sont et ou ne pas jamais toujours sans avec pour dans sur avant
    interdit interdite interdiction aucun el los las una es que por para sin nunca siempre antes
    prohibido de del en se uma sem sempre proibido il gli di che mai senza vietato der das und ist
    nicht nie niemals kein keine keinen immer ohne vor zu verboten bitte vermeide vermeiden evita
    evitar evite evitare het een niet nooit geen altijd voor verboden inte ikke aldrig aldri och og
    att nigdy zawsze nikdy nu jangan tidak dilarang selalu yang dan untuk asla ve bir soha nem ei"""
)
_UNUSUAL = r"\w\w[aiou]$|aa|ii|uu|ij|[cs]z|kk|[^aeioubdn]j|nen$"
_USUAL = r"th|sh|wh|ck|ea|(tion|ment|ive|ture|ary|[ae]nce|er)s?$"
_LONG_RUN = 5


def is_foreign(sentence: str) -> bool:
    text = masked(sentence)
    if not text.isascii() and _has_other_script(text):
        return True
    found = words(sentence)
    english = list(filter(_is_english, found))
    foreign = [word for word in found if word in _FOREIGN] + _accented(text)
    if foreign:
        return len(foreign) >= len(english)
    return not english and _is_spelled_otherwise(text)


def _is_spelled_otherwise(text: str) -> bool:
    """For a language that we have no words of. A label or a list of names is too short to tell."""
    for run in re.findall(r"\b[A-Za-z][a-z]+(?: [a-z]+\b)+", text):
        spelled = run.lower().split()
        unusual = [word for word in spelled if re.search(_UNUSUAL, word)]
        if len(spelled) >= 3 and len(unusual) >= len(spelled) / 2:
            return True
        has_markers = any(word in _SHARED or re.search(_USUAL, word) for word in spelled)
        if len(spelled) >= _LONG_RUN and not has_markers:
            return True
    return False


def has_english(sentence: str) -> bool:
    return any(map(_is_english, words(sentence)))


def _accented(text: str) -> list[str]:
    """Less the names, such as "Zürich", and the words that English has borrowed."""
    first, *later = text.split() or [""]
    own = [word for word in later if word.islower()]
    if later:
        own.append(first)
    return [word for word in own if re.search(_ACCENTED, word) and not re.search(_LOANS, word)]


def _has_other_script(text: str) -> bool:
    """One letter alone may be a symbol, such as the Greek one for "micro"."""
    letters = [letter for letter in text if letter.isalpha() and letter > _LAST_LATIN_LETTER]
    return len(letters) > 1


def _is_english(word: str) -> bool:
    return word in _ENGLISH or word.removesuffix("s") in VERBS or word.endswith(_ENGLISH_ENDINGS)
