"""Which language a text is in."""

import re
from functools import lru_cache

# Short technical English often scores a little below Latin, Welsh or the language of a name.
_BENEFIT_OF_DOUBT = 10
# Frequent in English and in no other language. With these, the model need not even be loaded.
_ENGLISH = re.compile(
    r"""\b(?:[Tt]he|[Tt]h(?:is|ese|at|eir|ey|an)|and|with|which|from|were|been|does|not|when|because
    |(?:is|are|was)\ (?:an?|the|[a-z]+ed))\b""",
    re.VERBOSE,
)
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u024f]{3}")


@lru_cache(maxsize=65536)
def language_of(text: str) -> str:
    """An ISO 639 code."""
    if _is_plainly_english(text):
        return "en"
    import py3langid

    scores = dict(py3langid.rank(text))
    best = str(max(scores, key=scores.__getitem__))
    return "en" if scores[best] - scores["en"] < _BENEFIT_OF_DOUBT else best


def is_english(*texts: str) -> bool:
    return all(language_of(text) == "en" for text in texts)


def _is_plainly_english(text: str) -> bool:
    """A title quoted in another language's sentence is not enough."""
    signs = [sign for sign in _ENGLISH.finditer(text) if sign[0].islower() or not sign.start()]
    plain_words = [word for word in text.split() if word.islower()]
    accented = sum(not word.isascii() for word in plain_words if word.isalpha() and len(word) > 1)
    enough = len(signs) * 10 >= max(len(plain_words), 1) and len(signs) > accented
    return enough and not _NOT_LATIN.search(text)
