"""Fills templates. Everything is escaped, and a name that is missing is an error."""

import re
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from orchestrator.explain.acts import state_of
from orchestrator.explain.research import search_lines
from orchestrator.schema.outcome import PositionRecord, TopicRecord
from orchestrator.schema.research import is_denial
from orchestrator.text import clip, count, figure, listing, mend, percent, short
from orchestrator.web.html import addresses
from orchestrator.web.html.assets import static_url
from orchestrator.web.html.seen import group_seen

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc]")
_QUOTED = re.compile(r'("[^"]*"|“[^“”]*”)')


def render(template: str, /, *, served: bool = True, **context: object) -> str:
    """A page that is not `served` is a file by itself, and links to no other."""
    return mend(_environment(served).get_template(template).render(context))


def _sentence(text: str) -> str:
    """A reason, which may have been worded to follow a colon, as a sentence."""
    text = text.strip()
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?", "!", "…", '."')))


def _isolated(words: object) -> object:
    """What a sentence quotes keeps its direction to itself, and does not turn the sentence round."""
    if isinstance(words, Markup) or not _RIGHT_TO_LEFT.search(str(words)):
        return words
    parts = enumerate(_QUOTED.split(str(words)))
    return Markup().join(Markup("<bdi>{}</bdi>").format(part) if place % 2 else part for place, part in parts)


def _entity_name(position: PositionRecord) -> str | None:
    """An identifier names its subject more surely than a name does."""
    return position.identifiers[0] if position.identifiers else position.subject


def _searches_on(topic: TopicRecord, positions: Iterable[PositionRecord]) -> Iterable[str]:
    return search_lines(topic.searches, {position.id: position.label for position in positions})


@cache
def _environment(served: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("orchestrator.web.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        served=served,
        static=static_url,
        url=addresses.url,
        claim_url=addresses.claim_url,
        topic_url=addresses.topic_url,
        entity_url=addresses.entity_url,
        position_url=addresses.position_url,
        debate_url=addresses.debate_url,
        group_seen=group_seen,
        count=count,
        state_of=state_of,
        searches_on=_searches_on,
    )
    environment.filters.update(
        clip=clip,
        entity_name=_entity_name,
        figure=figure,
        listing=listing,
        percent=percent,
        short=short,
        sentence=_sentence,
        isolated=_isolated,
        thousands="{:,}".format,
    )
    environment.tests["web_address"] = addresses.is_web_address
    environment.tests["denial"] = is_denial
    return environment
