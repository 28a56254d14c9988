"""An article, in Markdown or plain text, as numbered parts with the sources that they cite."""

import re
from collections import Counter
from collections.abc import Iterator

from orchestrator.documents.article.layout import ArticleBlock, blocks
from orchestrator.documents.article.mentions import ANNOUNCEMENT, Mention, ReferenceList
from orchestrator.documents.citations.entries import quotations, read_entry
from orchestrator.schema.claim import Source
from orchestrator.schema.config import Config
from orchestrator.schema.evidence import DocumentPart, GradedDocument

_FLAG = re.compile(r"[\[({](citation needed|dubious|disputed|unverified|source\?)[\])}]", re.I)
_MOST_QUOTATIONS = 100  # of one paragraph


def read_article(text: str, config: Config) -> GradedDocument:
    body: list[ArticleBlock] = []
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
    parts = list(_parts(body, ReferenceList(entries, labelled, config)))
    return GradedDocument(parts, [(None, source) for source in entries], is_prose=True)


def _continues(before: ArticleBlock, block: ArticleBlock) -> bool:
    """A quotation, or a line that names a source, belongs with what precedes it."""
    is_text = {before.kind, block.kind} <= {"paragraph", "quotation"}
    return is_text and bool(block.kind == "quotation" or ANNOUNCEMENT.match(block.text))


def _in_quotes(text: str) -> str:
    quote, dash, author = text.rpartition(" - ") if " - " in text else (text, "", "")
    return (quote if '"' in quote else f'"{quote}"') + f" ({author})" * bool(dash)


def _parts(body: list[ArticleBlock], bibliography: ReferenceList) -> Iterator[DocumentPart]:
    seen: Counter[str] = Counter()
    for block in body:
        kind = block.kind.replace("quotation", "paragraph")
        seen[kind] += 1
        ref = f"{kind} {seen[kind]}"
        if kind != "paragraph":
            yield DocumentPart(ref, block.text, needs_source=False)
            continue
        text = _in_quotes(block.text) if block.kind == "quotation" else block.text
        mentions = bibliography.mentions(text)
        sources = _with_their_words(text, mentions)
        doubts = [flag.lower() for flag in _FLAG.findall(text)]
        doubts += [f"{mention.written} leads nowhere" for mention in mentions if not mention.source]
        yield DocumentPart(ref, text, sources, doubts=tuple(dict.fromkeys(doubts)))


def _with_their_words(text: str, mentions: list[Mention]) -> tuple[Source, ...]:
    """A quotation, or a note of paraphrase, goes to the citation nearest to it."""
    cited = [(mention.at, mention.source) for mention in mentions if mention.source]
    places = [quoted.end() for quoted in quotations(text, {source.title for _, source in cited})]
    places += (note.start() for note in re.finditer(r"(?i)\bparaphras", text))
    nearest = {min(cited, key=lambda each: abs(each[0] - place))[0] for place in places[:_MOST_QUOTATIONS] if cited}
    return tuple(source.model_copy(update={"paraphrase": True}) if at in nearest else source for at, source in cited)
