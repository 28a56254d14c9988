"""The predicates, sources and aliases of the ledger's settings: to read, to change after a preview, and to download."""

from collections.abc import Iterator
from typing import Literal

from fastapi import APIRouter, Request, Response

from orchestrator.errors import SettingsError
from orchestrator.explain.toml_text import toml_tables
from orchestrator.ledger import uploads
from orchestrator.read.columns import Columns
from orchestrator.read.familiar import column_key
from orchestrator.settings.amendment import Amendment
from orchestrator.settings.load import Settings, default_rubric
from orchestrator.text import fold, mend, tidy
from orchestrator.web.access.roles import Reader, Reviewer
from orchestrator.web.pages.rendering import PageNumber, page, redirect
from orchestrator.web.pages.upload import ThisJob, onwards
from orchestrator.web.pages.upload_steps import Answers
from orchestrator.web.site import Site, ThisSite
from orchestrator.web.uploads.choices import SHOWN, AliasRow, amendment_from, ledger_predicates, ledger_sources
from orchestrator.web.uploads.job import Job

Part = Literal["predicates", "sources", "aliases"]

_TABLES = {"predicates", "sources", "aliases", "formats", "sentences"}

router = APIRouter()


@router.get("/settings")
def settings(
    request: Request, site: ThisSite, _: Reader, part: Part = "predicates", q: str = "", number: PageNumber = 1
) -> Response:
    return _page(request, site, part, mend(q).strip(), number, {})


@router.post("/settings")
def propose(
    request: Request,
    site: ThisSite,
    visitor: Reviewer,
    answers: Answers,
    part: Part = "predicates",
    q: str = "",
    number: PageNumber = 1,
) -> Response:
    """Nothing is saved until its preview has been confirmed."""
    try:
        amendment = _keeping_aliases(amendment_from(answers), answers, site.engine.settings)
        amendment.applied(site.engine.settings)
    except SettingsError as error:
        return _page(request, site, part, mend(q).strip(), number, answers, str(error))
    if not amendment:
        return redirect(f"/settings?part={part}", "Nothing was changed on that page, so there is nothing to preview.")
    job = Job("a change of settings", visitor, amendment=amendment)
    site.jobs.start(job, [], site.jobs.steps.preview)
    return onwards(job)


@router.get("/settings/debate.toml")
def download(site: ThisSite, _: Reader) -> Response:
    return _toml(site, Amendment())


@router.get("/settings/changes/{id}/debate.toml")
def download_changed(site: ThisSite, job: ThisJob) -> Response:
    return _toml(site, job.amendment)


def _keeping_aliases(amendment: Amendment, answers: dict[str, list[str]], settings: Settings) -> Amendment:
    """The last row of the form is for a further name. If that has aliases already, they stay."""
    name = tidy(answers.get("name", [""])[-1])
    if not answers.get("aliases", [""])[-1].strip() or name not in amendment.aliases:
        return amendment
    others = tuple(dict.fromkeys((*settings.config.aliases.get(name, ()), *amendment.aliases[name])))
    return amendment.model_copy(update={"aliases": amendment.aliases | {name: others}})


def _page(
    request: Request, site: Site, part: Part, words: str, number: int, answers: dict[str, list[str]], problem: str = ""
) -> Response:
    settings = site.engine.settings
    with site.engine.reading() as ledger:
        if part == "aliases":
            every = [AliasRow(*entry) for entry in sorted(settings.config.aliases.items())]
            rows: list[object] = [row for row in every if fold(words) in fold(" ".join((row.name, *row.others)))]
        else:
            listed = (ledger_predicates if part == "predicates" else ledger_sources)(ledger, settings)
            rows = [row for row in listed if fold(words) in fold(row.name)]
    pages = max(1, -(-len(rows) // SHOWN))
    number = min(max(number, 1), pages)
    return page(
        request,
        "settings.html",
        422 if problem else 200,
        part=part,
        words=words,
        rows=rows[(number - 1) * SHOWN : number * SHOWN],
        number=number,
        pages=pages,
        answers=answers,
        problem=problem,
        formats=settings.config.formats,
        rubric=settings.rubric,
        is_fixed=site.engine.has_own_settings,
    )


def _toml(site: Site, amendment: Amendment) -> Response:
    with site.engine.reading() as ledger:
        layouts = uploads.layouts(ledger)
    lines = _lines(amendment.applied(site.engine.settings), layouts, is_fixed=site.engine.has_own_settings)
    disposition = {"Content-Disposition": 'attachment; filename="debate.toml"'}
    return Response("\n".join(lines) + "\n", media_type="application/toml", headers=disposition)


def _lines(settings: Settings, layouts: list[dict[str, str]], *, is_fixed: bool) -> Iterator[str]:
    """Models and paths are left out, since they are no business of a reader's."""
    yield "# How the claims of this ledger are read."
    if is_fixed or settings.rubric != default_rubric():
        yield "# Models, the rubric and other files are not named here. Keep those lines of your own debate.toml."
    columns = {column_key(name): (name, field) for name, field in settings.config.columns.items()}
    own_names = Columns({})
    for layout in layouts:
        for name, field in layout.items():
            if field != "meta" and not own_names.field(name) and own_names.among(layout).field(name) != field:
                columns.setdefault(column_key(name), (name, field))
    tables = settings.config.model_dump(exclude_defaults=True, include=_TABLES)
    yield from toml_tables({"columns": dict(columns.values())} | tables)
