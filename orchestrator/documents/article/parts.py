"""An article, in Markdown or plain text, as numbered parts with the sources that they cite."""

import re
from collections import Counter
from collections.abc import Iterator

from orchestrator.documents.article.layout import Block, blocks
from orchestrator.documents.article.mentions import ANNOUNCEMENT, Bibliography, Mention
from orchestrator.documents.citations.entries import quotations, read_entry
from orchestrator.schema.claim import Source
from orchestrator.schema.config import Config
from orchestrator.schema.evidence import Document, Part

_FLAG = re.compile(r"[\[({](citation needed|dubious|disputed|unverified|source\?)[\])}]", re.I)
_MOST_QUOTATIONS = 100  # of one paragraph


def read_article(text: str, config: Config) -> Document:
    body: list[Block] = []
    entries: list[Source] = []
    labelled: dict[str, Source | None] = {}
    for block in blocks(text):
        source = None
        if block.kind == "note":
            source = entries[-1] if entries and block.text.lower().startswith("ibid") else read_entry(block.text)
            labelled[block.label] = source
        if source:
            entries.append(source)
        elif body and _continues(body[-1], block):
            more = _in_quotes(block.text) if block.kind == "quotation" else block.text
            body[-1] = body[-1]._replace(text=f"{body[-1].text}\n{more}")
        else:
            body.append(block)
    parts = list(_parts(body, Bibliography(entries, labelled, config)))
    return Document(parts, [(None, source) for source in entries], is_prose=True)


def _continues(before: Block, block: Block) -> bool:
    """A quotation, or a line that names a source, belongs with what precedes it."""
    is_text = {before.kind, block.kind} <= {"paragraph", "quotation"}
    return is_text and bool(block.kind == "quotation" or ANNOUNCEMENT.match(block.text))


def _in_quotes(text: str) -> str:
    quote, dash, author = text.rpartition(" - ") if " - " in text else (text, "", "")
    return (quote if '"' in quote else f'"{quote}"') + f" ({author})" * bool(dash)


def _parts(body: list[Block], bibliography: Bibliography) -> Iterator[Part]:
    seen: Counter[str] = Counter()
    for block in body:
        kind = block.kind.replace("quotation", "paragraph")
        seen[kind] += 1
        ref = f"{kind} {seen[kind]}"
        if kind != "paragraph":
            yield Part(ref, block.text, needs_source=False)
            continue
        text = _in_quotes(block.text) if block.kind == "quotation" else block.text
        mentions = bibliography.mentions(text)
        sources = _with_their_words(text, mentions)
        doubts = [flag.lower() for flag in _FLAG.findall(text)]
        doubts += [f"{mention.written} leads nowhere" for mention in mentions if not mention.source]
        yield Part(ref, text, sources, doubts=tuple(dict.fromkeys(doubts)))


def _with_their_words(text: str, mentions: list[Mention]) -> tuple[Source, ...]:
    """A quotation, or a note of paraphrase, goes to the citation nearest to it."""
    cited = [(mention.at, mention.source) for mention in mentions if mention.source]
    places = [quoted.end() for quoted in quotations(text, {source.title for _, source in cited})]
    places += (note.start() for note in re.finditer(r"(?i)\bparaphras", text))
    nearest = {min(cited, key=lambda each: abs(each[0] - place))[0] for place in places[:_MOST_QUOTATIONS] if cited}
    return tuple(source.model_copy(update={"paraphrase": True}) if at in nearest else source for at, source in cited)
