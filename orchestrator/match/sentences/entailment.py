"""Whether one sentence follows from another. A small model is too quick to say yes, so code has a veto."""

from orchestrator.match.reader import Inference, SentenceReader
from orchestrator.match.sentences.alignment import Alignment

# Chances of entailment. A merge hides one wording behind another, so it takes more.
FOLLOWS = 0.90
SAME = 0.95
_CONTRADICTS = 0.5
# Cosines of the words in which two sentences about someone differ. A shared value is some evidence in itself.
_ALIKE = 0.35
_ALIKE_BESIDE_A_VALUE = 0.2
_NEITHER = Inference(0, 0)


def entailment(pair: Alignment, reader: SentenceReader) -> tuple[float, float]:
    """The chances that `b` follows from `a`, and `a` from `b`, if their values were the same."""
    forward = _infer(*pair.levelled(), reader) if could_follow(pair, reader) else _NEITHER
    if forward.contradicts >= FOLLOWS or not could_follow(pair.reversed, reader):
        return forward.entails, 0
    return forward.entails, follows(*pair.reversed.levelled(), reader)


def follows(premise: str, hypothesis: str, reader: SentenceReader) -> float:
    return _infer(premise, hypothesis, reader).entails


def _infer(premise: str, hypothesis: str, reader: SentenceReader) -> Inference:
    return Inference(1, 0) if premise == hypothesis else reader.infer(f"{premise}.", f"{hypothesis}.")


def contradicts(pair: Alignment, reader: SentenceReader) -> bool:
    return reader.infer(f"{pair.a.text}.", f"{pair.b.text}.").contradicts >= _CONTRADICTS


def could_follow(pair: Alignment, reader: SentenceReader) -> bool:
    if not pair.adds_nothing or pair.tell_other_events or pair.roles_swapped or pair.prepositions_differ:
        return False
    if pair.differ_by_synonyms:
        return True
    # Beside an amount, the model takes revenue for profit.
    measures = any(
        p.a.reading.kind == "number" and (pair.a.names or pair.b.names or p.a.reading.amount) for p in pair.pairs
    )
    if measures or turns_on_a_rare_word(pair, reader):
        return False
    if not any(side.names or side.bare_subject for side in (pair.a, pair.b)):
        return True
    mine, theirs = pair.own_words, pair.reversed.own_words
    if pair.pairs:
        return reader.similarity(" ".join(mine), " ".join(theirs)) >= _ALIKE_BESIDE_A_VALUE
    # Words are few and their vectors are kept, so this spares the model most of what is said of one subject.
    fewer, more = sorted((mine, theirs), key=len)
    return all(any(reader.similarity(word, other) >= _ALIKE for other in more) for word in fewer)


def turns_on_a_rare_word(pair: Alignment, reader: SentenceReader) -> bool:
    """The model guesses where it hardly knows a word: it takes `pontifex maximus` to imply `consul`."""
    mine, theirs = pair.own_words, pair.reversed.own_words
    return bool(mine and theirs) and not all(map(reader.knows, mine + theirs))
