"""Sorts claims into topics and positions, from their content, the settings and the links that were found."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from orchestrator.identify.citations import Cited, Citer, works_cited
from orchestrator.identify.names import identifier_form, mention_key, name_form, triple_home
from orchestrator.identify.predicates import NO_MEANING, Meaning, Vocabulary
from orchestrator.match.alignment import Identities, align, with_doubts_of_identity
from orchestrator.match.corrections import Anchored, correct
from orchestrator.match.passages.query import Query
from orchestrator.match.passages.reader import read_passage
from orchestrator.match.passages.verdicts import Method, best
from orchestrator.match.positions import make_position, with_bearings
from orchestrator.match.relations import can_relate, refinements
from orchestrator.match.sentences.grouping import Web, group
from orchestrator.match.sentences.statements import Statement, edge_text, sentence_text, triple_text
from orchestrator.match.sentences.wording import Sentence, read_sentence
from orchestrator.match.spelling import best_spelled, question_of
from orchestrator.match.succession import with_successors
from orchestrator.match.understood import Understood
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Config, Kind
from orchestrator.schema.identity import Mention
from orchestrator.schema.links import Bearing, Link, passage_key
from orchestrator.schema.reading import Reading
from orchestrator.schema.research import found_in
from orchestrator.schema.rubric import AMBIGUOUS, Rubric
from orchestrator.schema.topic import RULES_EDITION, Period, Position, Topic
from orchestrator.text import content_id, fold
from orchestrator.values.clutter import unmarked
from orchestrator.values.dates.relative import counted_from, is_relative
from orchestrator.values.kinds import read_value
from orchestrator.values.periods import period_key, read_period
from orchestrator.values.style import Style

# Raise this when the same claims would be matched differently: ledgers then match theirs again.
MATCHING_VERSION = 5
_LONGEST_NAME = 120
_NAMING_NOTHING = ("date", "time", "number", "names", "text")
_UNREAD = Reading.unchecked({"kind": "unreadable", "key": ""})

# Of a triple: the meaning of its predicate, its value, the reading and the mention of that, and whether it is relative.
_Object = tuple[Meaning, str, Reading, Mention | None, bool]


class Matcher:
    def __init__(self, config: Config, rubric: Rubric) -> None:
        self._config = config
        self._rubric = rubric
        self._citer = Citer(config, rubric)
        self.style = Style(rubric.match.approximate_years, config.formats)
        hedges = rubric.modifiers[AMBIGUOUS].cues if AMBIGUOUS in rubric.modifiers else ()
        self.method = Method(self.style, hedges, models=None)
        self.canonical, self.names_of = config.canonical, config.names_of
        self.vocabulary = Vocabulary(config, rubric.match, self.style)
        # The claims of a topic share a subject and a few values.
        self._home_of = lru_cache(maxsize=16384)(self._find_home)
        self._object_of = lru_cache(maxsize=4096)(self._read_object)

    def meaning(self, claim: Claim) -> Meaning:
        return self.vocabulary.meaning(claim.predicate or "", self.value(claim)) if claim.is_triple else NO_MEANING

    def home(self, claim: Claim) -> str:
        if claim.subject and claim.predicate and claim.object:
            meaning = self.vocabulary.meaning(claim.predicate, self.canonical(claim.object))
            return self._home_of(claim.subject, claim.identifier("subject_id"), meaning.key)[0]
        if ends := self._ends(claim):
            known = [identifier and identifier_form(identifier) for identifier in claim.identifiers]
            return content_id("t", [self._sentence(claim).question, *map(name_form, ends), *known])
        question, identifier = self._sentence(claim).question, claim.subject and claim.identifier("subject_id")
        return content_id("t", [question, identifier_form(identifier)] if identifier else question)

    def value(self, claim: Claim) -> str:
        return self.canonical(claim.object or "")

    def understand(self, claim: Claim, *, skim: bool = False) -> Understood:
        """To `skim` is to leave a value unread if, being of its declared kind, it cannot name an entity."""
        key, subject, predicate, written = claim.id, claim.subject, claim.predicate, claim.object
        assert key
        sources, period = self._citer.cite(claim), None
        if claim.valid_from or claim.valid_to:
            period = read_period(claim.valid_from, claim.valid_to, self.style, _dates_of(sources), key)
        if not (subject and predicate and written):
            return self._understand_sentence(key, claim, period, sources)
        subject_id, object_id = claim.identifiers
        meaning, value, reading, named, relative = self._object_of(predicate, written, object_id, skim)
        if relative:
            reading = self._counted(unmarked(value), sources, key)
        home, about = self._home_of(subject, subject_id, meaning.key)
        return Understood(
            key, claim, home, about.meant, reading, period, sources, about, named, meaning, value, relative
        )

    def _understand_sentence(
        self, key: str, claim: Claim, period: Period | None, sources: Sequence[Cited]
    ) -> Understood:
        about, named, value = None, None, ""
        if claim.subject:
            about = self._mention(claim.subject, claim.identifier("subject_id"))
        if claim.is_edge:
            value, named = claim.text or "", self._mention(claim.object or "", claim.identifier("object_id"))
        home, subject, reading = self.home(claim), about and about.meant, self._sentence(claim).reading
        return Understood(key, claim, home, subject, reading, period, sources, about, named, NO_MEANING, value)

    def _find_home(self, subject: str, identifier: str | None, predicate: str) -> tuple[str, Mention]:
        about = self._mention(subject, identifier)
        return triple_home(mention_key(about), predicate), about

    def _read_object(self, predicate: str, written: str, identifier: str | None, skim: bool) -> _Object:
        value = self.canonical(written)
        meaning = self.vocabulary.meaning(predicate, value)
        kind = meaning.settings.kind
        if skim and kind in _NAMING_NOTHING:
            reading, relative = _UNREAD, False
        else:
            reading = read_value(value, kind, self.style)
            may_be_relative = kind in (None, "date") and reading.kind != "date"
            relative = may_be_relative and is_relative(unmarked(value), declared=bool(kind))
        is_named = identifier or (not relative and _is_a_name(value, reading, kind))
        return meaning, value, reading, self._mention(written, identifier) if is_named else None, relative

    def statement(self, entry: Understood) -> Statement:
        claim, subject = entry.claim, entry.subject
        exclusive: bool | None = claim.exclusive or None
        object_at, ends = None, self._ends(claim)
        if claim.is_triple:
            text, object_at = triple_text(subject or "", claim.predicate or "", entry.value, entry.reading)
            exclusive = {"one": True, "many": False, None: exclusive}[entry.predicate.values]
        else:
            text = self._config.with_canonical_names(claim.text or "")
            text = edge_text(text, ends) if ends else sentence_text(text, subject)
        return Statement(
            statement_id(entry), entry.home, text, entry.reading, subject, entry.period, exclusive, object_at, ends
        )

    def query(self, entry: Understood) -> Query:
        """What the reader is to ask of a passage, for this claim."""
        claim, statement, names_of = entry.claim, self.statement(entry), self.names_of
        subjects = names_of(claim.subject) if claim.subject else ()
        if found_in(claim) and isinstance(called := claim.sources[0].meta.get("found_under"), str):
            subjects = tuple(dict.fromkeys((called, *subjects)))
        if claim.is_edge:
            text = edge_text(claim.text or "", (claim.subject or "", claim.object or ""))
            return Query(text, ends=(subjects, names_of(claim.object or "")))
        if not claim.is_triple:
            return Query(sentence_text(claim.text or "", claim.subject), subjects)
        exclusive = statement.exclusive and not entry.period  # a passage may speak of another time
        return Query(claim.text, subjects, claim.predicate, names_of(claim.object or ""), exclusive)

    def build_topic(
        self,
        topic_id: str,
        claims: Sequence[Understood],
        links: Sequence[Link] = (),
        bearings: Mapping[str, Mapping[str, Bearing]] | None = None,
        acts: Sequence[Anchored] = (),
        identities: Identities | None = None,
    ) -> Topic:
        """`links` and `bearings` are what the text models found, the latter by claim."""
        given, identities = claims, identities or {}
        claims = align(given, identities)
        links = _relinked(links, given, claims)
        sources = [cited for entry in claims for cited in entry.sources]
        works = works_cited(sources)
        alike = defaultdict(list)
        for entry in claims:
            alike[entry.home, entry.reading.key, period_key(entry.period)].append(entry)
        groups = {_position_id(*key): same for key, same in alike.items()}
        spokesmen = {key: best_spelled(same) for key, same in groups.items()}
        web: Web = {}
        if links:
            first_of, web = group([self.statement(entry) for entry in spokesmen.values()], links)
            for member, first in first_of.items():
                if member != first:
                    groups[first] += groups.pop(member)
        is_joined = bool(links or len({entry.home for entry in claims}) > 1)

        def make(key: str, members: Sequence[Understood]) -> Position:
            position = make_position(key, spokesmen[key], members, works, self._rubric)
            if is_joined:
                position = position.model_copy(update={"home": spokesmen[key].home, "links": web.get(key, {})})
            return position

        def remake(key: str, members: Collection[str]) -> Position:
            return make(key, [entry for entry in claims if entry.id in members])

        positions = [make(key, groups[key]) for key in sorted(groups)]
        if any(cited.source.passage for cited in sources):
            positions = [with_bearings(p, self._bearings(groups[p.id], bearings or {})) for p in positions]
        if acts:
            positions = correct(positions, acts, remake)
        positions = with_successors(with_doubts_of_identity(positions, given, identities))
        if links or acts or (len(positions) > 1 and can_relate(positions)):
            finer = refinements(positions)
            positions = [p.model_copy(update={"finer": finer[p.id]}) if finer[p.id] else p for p in positions]
        return Topic(id=topic_id, question=question_of(positions), positions=tuple(positions), edition=RULES_EDITION)

    def _bearings(
        self, claims: Sequence[Understood], stored: Mapping[str, Mapping[str, Bearing]]
    ) -> dict[str, Bearing]:
        """By passage. One that no model has read is read by its words."""
        citing = defaultdict(list)
        for entry in claims:
            for passage in entry.passages:
                citing[passage].append(entry)
        found = {}
        for passage, entries in citing.items():
            key = passage_key(passage)
            by_model = [stored[e.id][key] for e in entries if key in stored.get(e.id, ()) and passage in e.quotations]
            found[key] = best(by_model or (read_passage(self.query(entry), passage, self.method) for entry in entries))
        return found

    def _counted(self, relative: str, sources: Sequence[Cited], claim: str) -> Reading:
        """With nothing to count from, it is the same as no other claim's value."""
        if absolute := counted_from(relative, _dates_of(sources), self.style):
            return read_value(absolute, "date", self.style)
        return Reading(kind="unreadable", key=f"text {fold(relative)} in {claim}")

    def _sentence(self, claim: Claim) -> Sentence:
        text = self._config.with_canonical_names(claim.text or "")
        if ends := self._ends(claim):
            return read_sentence(edge_text(text, ends), None, self.style.approximate_years)
        return read_sentence(text, self._subject(claim), self.style.approximate_years)

    def _ends(self, claim: Claim) -> tuple[str, str] | None:
        return (self.canonical(claim.subject or ""), self.value(claim)) if claim.is_edge else None

    def _subject(self, claim: Claim) -> str | None:
        return claim.subject and self._config.canonical(claim.subject)

    def _mention(self, name: str, identifier: str | None) -> Mention:
        """An identifier that is listed among a name's aliases gives that name."""
        if not identifier:
            return Mention(name, self._config.canonical(name))
        listed = self._config.canonical(identifier)
        return Mention(
            name, self._config.canonical(name) if listed == identifier else listed, identifier_form(identifier)
        )


def _is_a_name(value: str, reading: Reading, kind: Kind | None) -> bool:
    is_worded = reading.kind in ("text", "names") and len(reading.names) < 2 and kind not in ("text", "names")
    return is_worded and len(value) <= _LONGEST_NAME and not value.removeprefix("the ")[0].islower()


def _relinked(links: Sequence[Link], given: Sequence[Understood], aligned: Sequence[Understood]) -> list[Link]:
    """Links name the statements as they are before they are aligned."""
    if not links:
        return []
    moved = {statement_id(a): statement_id(b) for a, b in zip(given, aligned, strict=True) if a is not b}
    ends = ((moved.get(link.a, link.a), moved.get(link.b, link.b), link.comparison) for link in links)
    return [
        Link(a=a, b=b, comparison=found) if a < b else Link(a=b, b=a, comparison=found.reversed())
        for a, b, found in ends
        if a != b
    ]


def _dates_of(sources: Sequence[Cited]) -> Collection[str]:
    return {date for cited in sources if (date := cited.source.written_on)}


def statement_id(entry: Understood) -> str:
    """The id of the position that a claim would be on its own."""
    return _position_id(entry.home, entry.reading.key, period_key(entry.period))


def _position_id(home: str, reading: str, period: tuple[object, ...]) -> str:
    return content_id("p", [home, reading, period])
