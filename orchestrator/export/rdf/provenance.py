"""Which agent, source, model and debate a position comes from."""

from collections.abc import Iterator

from orchestrator.explain.positions import statement
from orchestrator.explain.topics import reference
from orchestrator.export.exported_topic import UNNAMED, Proceedings, Testimony
from orchestrator.export.rdf.terms import IRI, Node, Properties, flag, name, node
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.outcome import PositionRecord, TopicRecord
from orchestrator.text import content_id

_TEXT = "crm:E73_Information_Object prov:Entity"


def agent_node(claim: Claim) -> Node:
    agent = claim.agent or UNNAMED
    return node(name("agent", agent), "crm:E39_Actor prov:Agent", {"rdfs:label": agent})


def citation_name(source: Source) -> IRI:
    return name("citation", content_id("s", source.model_dump(mode="json", exclude_defaults=True)))


def testimony_nodes(testimony: Testimony) -> Iterator[Node]:
    """A claim is derived from its citations and its premises."""
    for claim, marker, notes in (testimony.said, *testimony.premises):
        yield (agent := agent_node(claim))
        about: Properties = {
            "rdfs:label": statement(claim),
            "dbt:marker": marker,
            "crm:P3_has_note": [claim.reasoning, *notes],
            "prov:wasAttributedTo": agent.name,
        }
        yield node(name("claim", claim.id), _TEXT, about)
    grounds = [citation_name(source) for source, _ in testimony.evidence]
    grounds += [name("claim", premise.claim.id) for premise in testimony.premises]
    yield node(name("claim", testimony.claim.id), "", {"prov:wasDerivedFrom": grounds})


def source_nodes(record: PositionRecord) -> Iterator[Node]:
    """Each independent work, and each citation of it. An agent that stands in for a source is no document."""
    works = [work for work in record.sources if any(source.label for source in work.citations)]
    uses = {
        "prov:wasInfluencedBy": [name("source", work.id) for work in works if not work.discounted],
        "dbt:discounted": [name("source", work.id) for work in works if work.discounted],
    }
    yield node(name("position", record.id), "", uses)
    for work in works:
        yield node(name("source", work.id), f"crm:E31_Document {_TEXT}", {"rdfs:label": work.name})
        for source in work.citations:
            about = {
                "rdfs:label": reference(source),
                "dbt:tier": source.tier,
                "crm:P190_has_symbolic_content": source.passage,
                "dbt:paraphrase": flag(source.paraphrase) if source.passage else None,
                "prov:wasDerivedFrom": name("source", work.id),
            }
            yield node(citation_name(source), _TEXT, about)


def debate_nodes(debate: Proceedings, topic: TopicRecord) -> Iterator[Node]:
    activity, seats, agents = name("debate", debate.id), [], []
    for number, seat in enumerate((*debate.panel.speakers, debate.panel.judge), 1):
        expert, role = name("expert", seat.expert), name("role", seat.role)
        model = name("model", model_name := seat.model or debate.panel.name)
        yield node(expert, "crm:E39_Actor prov:Agent prov:SoftwareAgent", {"rdfs:label": seat.title})
        yield node(model, "prov:Agent prov:SoftwareAgent", {"rdfs:label": model_name})
        yield node(role, "prov:Role", {"rdfs:label": seat.role})
        side = name("position", seat.position) if seat.position in debate.outcome else None
        seats.append(name("seat", f"{debate.id}-{number}"))
        agents += [expert, model]
        about = {"prov:agent": expert, "prov:hadRole": role, "dbt:model": model, "dbt:arguedFor": side}
        yield node(seats[-1], "prov:Association", about)
    held: Properties = {
        "rdfs:label": f"Debate {debate.id}",
        "dbt:lapsed": flag(debate.id != topic.debate),
        "prov:used": [name("position", position) for position in debate.outcome],
        "prov:wasAssociatedWith": agents,
        "prov:qualifiedAssociation": seats,
    }
    yield node(activity, "crm:E7_Activity prov:Activity", held)
    synthesis = {"crm:P190_has_symbolic_content": debate.summary, "prov:wasGeneratedBy": activity}
    yield node(name("synthesis", debate.id), _TEXT, synthesis)
