"""Citations that only their commas give away: in lower case, or with a title such as `1066 and All That`.

Since so much has this shape, the list has to fill its brackets or its sentence.
"""

import re
from collections.abc import Iterator

from orchestrator.documents.citations.shapes import (
    ANY_YEAR,
    LOCATOR,
    MORE_AUTHORS,
    NAMED_PLACE,
    PLACE,
    QUOTED,
    CitationInText,
    bare_title,
    can_be_title,
)
from orchestrator.schema.claim import Source
from orchestrator.score.spans import Span

_LONGEST = 400
_ABBREVIATION = rf"\b(?:[^\W\d]|ca|eds?|edn|al|{PLACE})\."
_CUE = rf"\b(?i:see(?: also)?|cf\.|according to|per) |\0 of |{NAMED_PLACE} (?:in|of) "
# A stretch runs from one mark that ends a clause to the next. A year in brackets or a quoted title stays in it.
_STRETCH = re.compile(
    rf"(?P<cue>{_CUE})|(?:(?!{_CUE})(?:{_ABBREVIATION}|\((?:c\. )?\d{{2,4}}(?: \w\w\w?)?\)|(?<=, ){QUOTED}(?=,? \(?\d)"
    rf"|[.:](?=\w)|: (?=[^\W\d])(?<=[a-z]: )|[^()\[\]{{}};:.—\0\x01\"“”«»]))+"
)
_PIECE = re.compile(rf"{NAMED_PLACE}|(?:(?!{NAMED_PLACE}| [|-] )[^,()])+")
_AUTHOR = re.compile(r"(?:[^\W\d_][\w'’-]*\.? ?|& ){1,6}")
_NOT_AN_AUTHOR = re.compile(
    r"(?i)(?:a|an|the|my|our|some|this|that|it|he|she|we|they|in|on|at|by|as|for|from|so|but|and|then|thus|hence"
    r"|however|first|finally|also|steps?|unknown|todo|see|e\.g)\b(?!\.)"
)
_REMARK = re.compile(r"(?i)(?:\d\w\w|\w+) (?:edn?|edition)\b|(?:see|accessed|retrieved|quot\w+|exact|et al)\b|\w\.")
_WORDS_NEAR = re.compile(r"[ .:;()\[\]]*[\0\"“«]")


def listed(own: str, text: str, labelled: bool) -> Iterator[CitationInText]:
    """`own` is `text` outside its quotations."""
    for stretch in _STRETCH.finditer(own):
        start, end = stretch.span()
        before = own[max(0, start - 5) : start].strip()
        stands_apart = labelled or before.endswith(("(", "[", "—", "\0 of")) or _WORDS_NEAR.match(own, end)
        if stands_apart and not stretch["cue"] and end - start <= _LONGEST:
            pieces = [found for found in _PIECE.finditer(own, start, end) if found[0].strip(" |-")]
            yield from _read(pieces, own, text)


def _read(pieces: list[re.Match[str]], own: str, text: str) -> Iterator[CitationInText]:
    """The first words are the author, and the next the title. The last year is the work's."""
    years: list[str] = []
    locators: list[str] = []
    words: list[Span] = []
    for piece in pieces:
        said = piece[0].strip(" |-")
        if ANY_YEAR.fullmatch(own, (at := own.index(said, piece.start())), at + len(said)):
            years.append(said)
        elif LOCATOR.fullmatch(said):
            locators.append(said)
        elif not (words and _REMARK.match(said)):
            if years and len(words) > 1:  # the sentence goes on
                return
            words.append((at, at + len(said)))
    if not years or not words:
        return
    author = own[slice(*words[0])]
    if len(words) > 1:
        title = bare_title(text[words[1][0] : words[-1][1]])
    else:  # a title such as `1984` lies in its book's future
        title = years[0] if all(map(str.isdecimal, years)) and int(years[0]) > int(years[-1]) > 1000 else ""
    is_author = _AUTHOR.fullmatch(author) and not _NOT_AN_AUTHOR.match(author)
    # Whoever gives a name its capitals gives the title one too.
    is_title = can_be_title(title) and not MORE_AUTHORS.match(title) and (author.islower() or not title[0].islower())
    if is_author and is_title and _is_name(author):
        source = Source(author=author, title=title, year=years[-1], locator=", ".join(locators))
        yield CitationInText(source, words[0][0], pieces[-1].end())


def _is_name(author: str) -> bool:
    """False for `Caesar died in Rome`."""
    return author.islower() or all(word in ("and", "&") or not word.islower() for word in author.split())
