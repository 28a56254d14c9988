"""Whether a passage is in English, which is all that the reader reads."""

import re

from orchestrator.match.reader import SentenceReader

# Common in English, and no word of its neighbours.
_ENGLISH = re.compile(
    r"\b(?:the|of|and|with|from|by|that|this|which|who|were|has|had|have|been|his|she|it|its|they|their|not|born)\b"
)
_PLAINLY_ENGLISH = re.compile(r"\b(?:is|was) (?:an?|in|on|at) ")
_FOREIGN = re.compile(
    r"\b(?:e[lnst]?|est|eius|que|qui|quod|cum|sunt|anno|l[aeo]s?|il|un[aeo]?|d[eiu]|de[lnrs]|das|della|nel|dans|fu[et]?"
    r"|por|para|com|em|foi|und|ist|im|ein\w*|wurde|starb|het|een|werd|och|og|är|się|w|z|je|y|à|è|é)\b"
)
_LATIN_SCRIPT_ENDS = "\u024f"


def is_english(passage: str, models: SentenceReader | None) -> bool:
    """Names are the same in any language, so only words in small letters tell."""
    letters = [letter for letter in passage[:2000] if letter.isalpha()]
    if 2 * sum(letter > _LATIN_SCRIPT_ENDS for letter in letters) > len(letters):
        return False
    small = [word for word in re.findall(r"[^\W\d_]+", passage[:2000]) if word.islower()]
    english = sum(bool(_ENGLISH.fullmatch(word)) for word in [*small, passage.partition(" ")[0].lower()])
    foreign = sum(bool(_FOREIGN.fullmatch(word)) for word in small)
    if english or _PLAINLY_ENGLISH.search(passage):
        return 3 * max(1, english) > foreign
    if models is None:
        return 5 * foreign < len(small) or not foreign
    unknown = sum(not models.knows(word) for word in small)
    return 3 * (foreign + unknown) < len(small) or not (foreign or unknown > 1)
