"""The English word lists, and the stemming by which words are looked up in them."""

import re
from functools import lru_cache


def _set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


COPULAS = _set("is are was were")
PAST = {
    "became": "become", "began": "begin", "built": "build", "died": "die", "fell": "fall", "fought": "fight",
    "gave": "give", "had": "have", "has": "have", "held": "hold", "led": "lead", "left": "leave",
    "lost": "lose", "made": "make", "met": "meet", "said": "say", "took": "take", "went": "go", "won": "win",
    "wrote": "write",
}  # fmt: skip


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Enough of a word to match `started` with `did not start`."""
    word = "be" if word in COPULAS else PAST.get(word, word)
    if len(word) > 3 and word.isalpha():
        word = re.sub(r"(?:ied|ies|y|yed|ys)$", "i", word)
        word = re.sub(r"(?:ed|es|e|(?<![su])s)$", "", word)
        word = re.sub(r"([b-df-hj-np-tv-z])\1$", r"\1", word)
    return word


def _stems(spaced: str) -> frozenset[str]:
    return frozenset(map(stem, spaced.split()))


AUXILIARIES = COPULAS | _set("can could did does had has have may must should will would")
PARTICIPLES = _set("born buried built chosen drawn given known located situated slain sold spoken taken written")
SILENT = _set("a an the do does did")
PRONOUNS = _set("he she it they his her its their")
PREPOSITIONS = _set("as at by during for from in into near of on to with")
GRAMMAR = SILENT | COPULAS | PRONOUNS | PREPOSITIONS | _set("and be been being had has have i s that there which who")
HEDGES = _set("allegedly could likely may maybe might perhaps possibly probably reportedly supposedly whether if")
QUANTIFIERS = _set("few many most often several some sometimes")
# With no vocabulary to ask, any other word that opens a sentence is taken for a name.
_OTHER_OPENERS = _set(
    "according after although before born but finally however later never no not one others our someone soon such then "
    "these this those thus today we when yet"
)
OPENERS = GRAMMAR | HEDGES | QUANTIFIERS | _OTHER_OPENERS
VAGUE = QUANTIFIERS | _set(
    "about approximately around least less may might more nearly over perhaps possibly probably roughly under"
)
# They make a value a bound, or one choice of two, so that another value need not contradict it.
BOUNDS = _set("after almost before by fewer or since till until up")
# After any other word, a number is part of a name: "CIL VI 1284", "lemma 3".
BEFORE_QUANTITY = COPULAS | VAGUE | _set("aged at by for have never not of only than to with") | set(PAST)
_NUMBERS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
NUMBER_WORDS = {word: number for number, word in enumerate([*_NUMBERS.split(), "eighteen", "nineteen", "twenty"], 2)}
TITLES = _set("dr emperor empress general king lady lord mount mr mrs ms pope president professor queen saint sir st")
# They make another name of a name, where most words only spell it out.
DISTINGUISHING = _set(
    "africa america asia east eastern europe lower minor new north northern old south southern uk upper usa west "
    "western"
)

CAUSES = _stems("because due owing")
EXPLANATIONS = CAUSES | _stems("aim blame brought cause chiefly factor mainly motivate motive primarily reason result")
# Things that can happen twice, so that another date is no contradiction.
REPEATABLE = _stems(
    "again announce appoint attack award become campaign celebrate censor chair champion consul consulship cut "
    "decline decrease dictator drop earthquake economy elect election erupt export festival flood games govern "
    "governor grow have hold host increase inflation invade lecture live lower marry mayor meet minister outbreak "
    "output perform play praetor president price production profit raise rate rebel receive report return revenue "
    "revolt rise rose rule sack sale season serve share stay storm teach test tour travel tribune unemployment visit "
    "win work"
)
# Things that happen once, so that another date is one.
ONCE_ONLY = _stems(
    "abdicate acquire assassinate behead birth born build consecrate construct death dedicate destroy die discover "
    "erect establish execute found inaugurate invent kill murder perish publish ratify sank sign sink sunk write "
    "written"
)
# These happen once to a thing, unless the thing recurs, as a term of office does.
TURNING_POINTS = _stems(
    "abolish begin collapse complete create crown dissolve end fall finish happen launch occur open place release start"
)
# They pick out one event, whatever the verb.
ONE_EVENT = re.compile(
    r"\b(?:(?:battle|siege|treaty|council|fall) of|was fought|(?:first|last) (?:[a-z]+ed|won|met|became)"
    r"|became (?:the first |roman )?(?:emperor|empress|king|queen|pope|pharaoh|independent))\b"
)
BIRTH = _stems("birth birthdate birthplace born")
DEATH = _stems("assassinated beheaded dead death die executed killed murdered passed perished slain")
_DIES = re.compile(
    r"\b(?:die[ds]?|dying|dead|death|perished|passed away|assassination|murder of"
    r"|(?:was|were|been|be|is|being)(?: \w+)? (?:assassinated|beheaded|executed|killed|murdered|slain))\b"
    r"|^(?:assassinated|beheaded|executed|killed|murdered|slain) (?:by|in|on|at)\b",
    re.IGNORECASE,
)
RELATIVE = re.compile(r"(?i)(?:'s|\bhis|\bher) (?:father|mother|son|daughter|wife|husband|brother|sister|heir)\b")
# Each holds words by which one thing is told.
SYNONYMS = [
    BIRTH,
    DEATH,
    *map(_stems, ("end ended", "fought happened occurred took", "start began beginning", "cost price")),
    *map(_stems, ("height high tall elevation", "length long", "population inhabitants residents people")),
    *map(_stems, ("weight weighed mass", "employees employs staff workers", "held hold seat capacity")),
]
# With one name or value after them, two prepositions of a set say different things.
RIVAL_PREPOSITIONS = [_set("to from by"), _set("before after"), _set("against for with"), _set("above below")]
# There is one of each, so "the capital of X is Y" excludes another Y.
ONE_OF_A_KIND = _stems("birthplace capital father mother")

_OPPOSITES = (
    "accept:reject acquit:convict alive:dead approve:reject defeat:victory defeat:triumph fail:succeed "
    "failure:success false:true guilty:innocent increase:decrease indoors:outdoors inside:outside lose:win "
    "oppose:support raise:lower rise:fall rose:fall survive:die survive:perish authentic:forged genuine:forgery "
    "bad:good improve:worsen increase:reduce overturned:upheld"
)
OPPOSITES = frozenset(frozenset(map(stem, pair.split(":"))) for pair in _OPPOSITES.split())


def are_opposites(one: str, other: str) -> bool:
    """Of two stems."""
    shorter, longer = sorted((one, other), key=len)
    prefixed = len(shorter) > 3 and longer.removesuffix(shorter) in ("un", "in", "im", "il", "ir", "dis", "non")
    return prefixed or frozenset((one, other)) in OPPOSITES


def life_events(text: str) -> set[str]:
    """Whether it tells of its subject's birth or death. To kill is not to die."""
    is_born = re.search(r"(?i)\b(?:birth(?:date|place)?|born)\b", text)
    return {name for name, told in (("birth", is_born), ("death", _DIES.search(text))) if told}
