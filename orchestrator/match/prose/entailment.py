"""Whether one sentence follows from another. A small model is too quick to say yes, so code has a veto."""

from orchestrator.match.prose.alignment import Alignment
from orchestrator.match.reader import Reader

# Chances of entailment. A merge hides one wording behind another, so it takes more.
FOLLOWS = 0.90
SAME = 0.95
_CONTRADICTS = 0.5
# Cosines of the words in which two sentences about someone differ. A shared value is some evidence in itself.
_ALIKE = 0.3
_ALIKE_BESIDE_A_VALUE = 0.2


def entails(pair: Alignment, reader: Reader) -> float:
    """The chance that `b` follows from `a`, if their values were the same."""
    return follows(*pair.levelled(), reader) if could_follow(pair, reader) else 0


def follows(premise: str, hypothesis: str, reader: Reader) -> float:
    return 1 if premise == hypothesis else reader.infer(f"{premise}.", f"{hypothesis}.").entails


def contradicts(pair: Alignment, reader: Reader) -> bool:
    return reader.infer(f"{pair.a.text}.", f"{pair.b.text}.").contradicts >= _CONTRADICTS


def could_follow(pair: Alignment, reader: Reader) -> bool:
    if not pair.adds_nothing or pair.tell_other_events or pair.roles_swapped or pair.prepositions_differ:
        return False
    if pair.differ_by_synonyms:
        return True
    # Beside an amount, the model takes revenue for profit.
    measures = any(p.a.reading.kind == "number" and (pair.a.names or p.a.reading.amount) for p in pair.pairs)
    if measures or turns_on_a_rare_word(pair, reader):
        return False
    mine, theirs = (" ".join(side.own_words) for side in (pair, pair.reversed))
    return not pair.a.names or reader.similarity(mine, theirs) >= (_ALIKE_BESIDE_A_VALUE if pair.pairs else _ALIKE)


def turns_on_a_rare_word(pair: Alignment, reader: Reader) -> bool:
    """The model guesses where it hardly knows a word: it takes `pontifex maximus` to imply `consul`."""
    mine, theirs = pair.own_words, pair.reversed.own_words
    return bool(mine and theirs) and not all(map(reader.knows, mine + theirs))
