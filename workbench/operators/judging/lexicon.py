"""The English words that give a sentence its shape and its direction."""

import re

from workbench.search.words import STOP_WORDS

_ENDING = re.compile(r"(?<=\w\w\w)(?:ie[sdr]|ing|est|e[sdr]|(?<!s)s|ly|[ey])$")
_DOUBLED = re.compile(r"([bdglmnprt])\1$")
_OPPOSITE_PREFIXES = (
    *((prefix, "") for prefix in ("un", "in", "im", "ir", "non", "dis", "de", "a", "anti")),
    *(("hyper", "hypo"), ("over", "under"), ("in", "ex"), ("in", "out"), ("pre", "post")),
)


def stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


def are_opposites(some: str, other: str) -> bool:
    """Whether two stems differ as "stable" and "unstable" do."""
    return any(
        first.startswith(one) and len(first) > len(one) + 3 and second == two + first[len(one) :]
        for first, second in ((some, other), (other, some))
        for one, two in _OPPOSITE_PREFIXES
    )


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


ARTICLES = _words("a an the")
DETERMINERS = ARTICLES | _words("its their his her our my your each every these those")
COPULAS = _words("is are was were am")
AUXILIARIES = COPULAS | _words(
    "has have had do does did can could may might must shall should will would"
)
SETTINGS = _words("in on at for under during among with without after before when if unless")
PREPOSITIONS = (SETTINGS - _words("when if unless")) | _words(
    "of by to from into over above below between within near through against via per than as"
)
OPENERS = SETTINGS | PREPOSITIONS | _words("while because since although once")
ADVERBS = _words("always never often sometimes seldom also now still thus then only")
PARTS = _words("table figure fig section chapter equation eq appendix page")
PRONOUNS = _words("it they this these both")
RELATIVES = _words("that which who whose where")
NEGATIONS = _words("no not never neither nor none nothing without")
FUNCTION_WORDS = (STOP_WORDS | AUXILIARIES | PREPOSITIONS | DETERMINERS | NEGATIONS | {","}) - (
    _words("more most all some before after above below over under")
)
NUMERALS = {
    word: str(value)
    for value, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2
    )
}

UP = _stems(
    """increase raise rise grow gain improve enhance boost promote help benefit strengthen induce
    activate stimulate accelerate speed amplify elevate extend cause enable allow upregulate up more
    most many much high large big great long fast strong good better best positive present presence
    above over after late always all often common frequent maximum maximise maximize excess
    activation induction elevation overexpression addition"""
)
DOWN = _stems(
    """decrease reduce lower fall drop decline shrink lose loss worsen impair harm hurt weaken
    inhibit suppress block prevent slow limit diminish degrade attenuate disable downregulate down
    less least few little low small short weak poor bad worse worst negative absent absence below
    under before early rarely rare seldom minimum minimise minimize lack deficiency fail
    reduction inhibition suppression depletion deletion removal"""
)
CHANGE = _stems("switch move migrate change now instead anymore quit stop left become became")
# Verbs that take many objects at once.
ADDITIVE = _stems(
    "use has have include contain support need require provide offer allow involve like"
)
AMOUNTS = _words("one half third quarter fifth tenth twice double triple dozen hundred thousand")
HEDGES = _words("may might could possibly perhaps probably sometimes")
SOFTENERS = HEDGES | _words("can some often likely possible suggest suggests seems appears")
LIMITS = _words("more less fewer over under above below before after")
BOUNDS = _stems("than least most about around roughly approximately nearly over under")
