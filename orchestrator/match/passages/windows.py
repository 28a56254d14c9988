"""Cuts a passage into stretches that a model can read on their own."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple

from orchestrator.match.passages.mentions import find_name, opener
from orchestrator.match.reader import SentenceReader
from orchestrator.match.sentences.lexicon import COPULAS, GRAMMAR, PAST, RELATIVE, stem
from orchestrator.match.sentences.names import Name, opens
from orchestrator.match.sentences.parts import Parts, take_apart
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import has_phrase, tidy, words
from orchestrator.values.style import Style

_LENGTH = 500  # characters
_EMBEDDED = 24
_READ = 3
_REMEMBERED = 4  # sentences back
_VERB = "|".join([*COPULAS, *PAST, "did", "does", "have", "[a-z]{3,}ed"])
_BEFORE_A_VERB = re.compile(rf"(?!There |It )((?:[^ ,]+ ){{0,7}}?[^ ,]+)(?<![Tt]he) (?:{_VERB}) ")


_HEADING = re.compile(r"\A([^\n]{0,150}[^\n.,;:])\n(?=[^\na-z])")
_ABBREVIATION = re.compile(r"\b(?:Capt|Col|Dr|Gen|Lt|Mrs?|Ms|Mt|Prof|Rev|St|vs)\.$")
_TOKENISED = re.compile(r"-L[RS]B- ?| ?-R[RS]B-|`` ?| (?=[,.;:)](?: |$)|'s\b)|(?<=\() ")
_AS_PRINTED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_OBJECT = re.compile(r"\b(?:him\b|her\b(?! (?!in|at|on|with|by)[a-z]))")
_POINTS_BACK = re.compile(
    r"(?i)^((?:[^,]{1,60}, )?)(?:(he|she|it(?! (?:is|was) [a-z ]*that)|they)|his|her|its|their)\b"
)


class Sentence(NamedTuple):
    number: int
    quote: str  # as the passage has it
    text: str
    following: str


@lru_cache(maxsize=256)
def split(passage: str) -> tuple[Sentence, ...]:
    """A heading counts as a sentence. Scraped text can run for pages with no full stop, and is cut."""
    quotes: list[str] = []
    for each in sentences_of(_HEADING.sub(r"\1\n\n", passage)):
        if quotes and _ABBREVIATION.search(quotes[-1]) and len(quotes[-1]) + len(each) < _LENGTH:
            quotes[-1] += f" {each}"
        else:
            quotes += wrap(each, _LENGTH) if len(each) > _LENGTH else [each]
    texts = [*map(as_prose, quotes), ""]
    return tuple(Sentence(number, quote, *texts[number : number + 2]) for number, quote in enumerate(quotes))


def as_prose(text: str) -> str:
    """Less what a tokeniser has left in it."""
    return _TOKENISED.sub(lambda found: _AS_PRINTED.get(found[0].strip(), ""), tidy(text))


def speaks_of(sentence: Sentence, sentences: Sequence[Sentence]) -> str | None:
    """The name that opens it, or else the last that opened a sentence shortly before it."""
    for earlier in reversed(sentences[max(0, sentence.number - _REMEMBERED) : sentence.number + 1]):
        if name := opener(earlier.text):
            return name
    return None


def points_back(text: str) -> bool:
    return bool(_POINTS_BACK.match(text))


def has_unnamed_object(text: str) -> bool:
    """As in "Terentius slew him"."""
    return bool(_OBJECT.search(text))


def in_context(text: str, sentence: Sentence, sentences: Sequence[Sentence], subject: str, named: int) -> str:
    """`text` so that it stands alone. `named` is the number of the nearest sentence that names the subject, if any."""
    if named == sentence.number and find_name(subject, text):
        return text
    if named < 0 and has_unnamed_object(text) and not points_back(text):
        return _OBJECT.sub(lambda _: subject, text, 1)
    topic = speaks_of(sentence, sentences)
    is_ours = topic is None or find_name(subject, topic) or find_name(topic, subject)
    if is_ours and (named < 0 or points_back(text)):
        return _about(subject, text)
    if named in (-1, sentence.number):
        return text
    other = sentences[named].text
    other += "." * other[-1].isalnum()
    return f"{other} {text}" if named < sentence.number else f"{text} {other}"


def _about(subject: str, text: str) -> str:
    """With the subject in place of the pronoun that opens it, or else as a heading."""
    if found := _POINTS_BACK.match(text):
        return found[1] + (subject if found[2] else f"{subject}'s") + text[found.end() :]
    return f"{subject}: {text}"


class Window(NamedTuple):
    quote: str
    earlier: tuple[str, ...]  # the last few sentences before it, which tell whom "he" means
    following: str


def likeliest_windows(claim: Parts, passage: str, reader: SentenceReader) -> list[Window]:
    """The few that are worth reading, however long the passage: chosen by shared words, and then by meaning."""
    wanted = {stem(word) for word in words(claim.text) if word not in GRAMMAR}
    shared = {w: len(wanted.intersection(map(stem, words(w.quote)))) / max(1, len(wanted)) for w in _windows(passage)}
    windows = sorted(shared, key=lambda window: -shared[window])[:_EMBEDDED]
    if len(windows) > 1:
        windows.sort(key=lambda window: -shared[window] - reader.similarity(claim.text, window.quote))
    return windows[:_READ]


def _windows(passage: str) -> Iterator[Window]:
    """Each sentence, and each with the one before."""
    earlier: tuple[str, ...] = ()
    for sentence in split(passage):
        yield Window(sentence.quote, earlier, sentence.following)
        if earlier and len(earlier[-1]) + len(sentence.quote) <= _LENGTH:
            yield Window(f"{earlier[-1]} {sentence.quote}", earlier[:-1], sentence.following)
        earlier = (*earlier[-_REMEMBERED:], sentence.quote)


def with_names_of(claim: Parts, window: Window, style: Style, reader: SentenceReader) -> Parts:
    """The window, naming things as the claim does.

    A passage is cited for its claim. So "he" or "the film" means what the claim is about, unless the passage has
    turned to someone else.
    """
    evidence = take_apart(as_prose(window.quote), style, reader)
    twins = {name: next((own for own in claim.names if _may_be_one(own, name)), None) for name in evidence.names}
    text = evidence.rewritten((name, claim.at(own)) for name, own in twins.items() if own)
    subject = _subject(claim)
    if subject and not has_phrase(text, re.sub("(?i)^the ", "", subject)):
        backwards = [
            evidence,
            *(take_apart(as_prose(sentence), style, reader) for sentence in reversed(window.earlier)),
        ]
        first = next((part for part in backwards if part.names and opens(part.names[0], part.text)), None)
        if first and not _is_in(first.names[0], claim):
            subject = first.at(first.names[0])
        if first is not evidence:
            text = _about(subject, text)
        elif _is_in(evidence.names[0], claim):
            text = f"{subject}: {text}"
    return take_apart(text, style, reader)


def _subject(claim: Parts) -> str | None:
    """What stands before the first word that looks like a verb; or else the first name."""
    found = _BEFORE_A_VERB.match(claim.gist)
    return found[1] if found else claim.at(claim.names[0]) if claim.names else None


def is_of_kin(evidence: Parts, claim: Parts) -> bool:
    """A model takes "Caesar's father" for Caesar."""
    after_the_name = evidence.names[0].end if evidence.names else 0
    return bool(RELATIVE.match(evidence.text, after_the_name)) and not RELATIVE.search(claim.text)


def is_about_another(evidence: Parts, claim: Parts) -> bool:
    if not (claim.names and evidence.names) or _is_in(claim.names[0], evidence):
        return False
    return opens(evidence.names[0], evidence.text) and opens(claim.names[0], claim.text)


def _is_in(name: Name, sentence: Parts) -> bool:
    return set(name.words) <= set(sentence.words) or any(_may_be_one(name, own) for own in sentence.names)


def _may_be_one(a: Name, b: Name) -> bool:
    """Also `Tim Roth` and `Timothy Simon Roth`."""
    return a.is_one_with(b) or (a.head == b.head and a.words[0][:3] == b.words[0][:3])
