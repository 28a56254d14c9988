"""Finds the citations that have author, title and year."""

import re

from orchestrator.documents.citations.lists import listed
from orchestrator.documents.citations.shapes import ANY_YEAR, CitationInText, outside_quotations
from orchestrator.documents.citations.styles import styled


def find_citations(text: str, *, labelled: bool) -> list[CitationInText]:
    """`labelled` text is known to name sources. In any other, a citation has to stand apart from the sentence."""
    if not re.search(r"\d", text):
        return []
    # A wrapped line is one space, so the patterns see positions that `places` maps back.
    own = outside_quotations(text)
    places = [i for i, character in enumerate(own) if character != " " or own[i - 1 : i] != " "]
    own, text = ("".join(version[i] for i in places) for version in (own, text))
    if not ANY_YEAR.search(own):
        return []
    by_place = sorted(styled(own, text, labelled), key=lambda cited: (cited.start, -cited.end))
    apart: list[CitationInText] = []
    for cited in (*by_place, *listed(own, text, labelled)):
        if all(cited.start >= other.end or cited.end <= other.start for other in apart):
            apart.append(cited)
    apart.sort(key=lambda cited: cited.start)
    return [CitationInText(source, places[start], places[end - 1] + 1) for source, start, end in apart]
