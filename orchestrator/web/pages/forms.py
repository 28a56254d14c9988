"""What the forms of acts send, and what their pages share."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, quote

from fastapi import Request, Response
from pydantic import BaseModel

from orchestrator.errors import InvalidAct
from orchestrator.schema.access import Visitor
from orchestrator.schema.acts import LONGEST_NAME, LONGEST_REASON, Act, read_act
from orchestrator.schema.review import ReviewItem
from orchestrator.web.pages.rendering import NAME_COOKIE, remembered_name

_A_YEAR = 365 * 24 * 3600
_WAY_BACK = re.compile(r"/(?:review|history|topics/|entities/|claims/|sources/)[!-~]*")


class SignedForm(BaseModel):
    why: str = ""
    who: str = ""
    back: str = ""  # the page that it came from
    seen: str = ""  # the version of the ledger that the page showed

    @property
    def way_back(self) -> str:
        """Never off the site."""
        return self.back if _WAY_BACK.fullmatch(self.back) else "/review"

    @property
    def is_from_queue(self) -> bool:
        return self.way_back.startswith("/review")

    @property
    def reason(self) -> str:
        if not self.why.strip():
            raise InvalidAct("Please say why. The reason is kept with the act, for those who come after you.")
        if len(self.why) > LONGEST_REASON:
            raise InvalidAct(f"The reason has {len(self.why):,} characters, and may have {LONGEST_REASON:,}.")
        return self.why

    def signer(self, request: Request, visitor: Visitor) -> str:
        name = visitor.name or self.who.strip() or remembered_name(request)
        if not 0 < len(name) <= LONGEST_NAME:
            raise InvalidAct(f"Please give your name{f', in {LONGEST_NAME} characters at most' * bool(name)}.")
        return name


class UndoForm(SignedForm):
    number: int


class ActForm(SignedForm):
    # The fields of an act as a query string, so that one radio button carries them all, whatever an id holds.
    choice: str = ""
    a: str = ""  # two positions or names, for a choice that names none
    b: str = ""
    topic: str = ""
    group: str = ""
    members: str = ""  # of the group, as it was drawn
    once: str = ""  # new for each form that is drawn
    reach: str = ""  # of a withdrawal, as it was shown

    @property
    def chosen(self) -> dict[str, Any]:
        return dict(parse_qsl(self.choice))

    def act(self, members: Sequence[ReviewItem], why: str) -> Act:
        """`members` are those of its group."""
        given = self.chosen
        match given.get("action"):
            case None:
                raise InvalidAct("Please choose what to do.")
            case "keep":
                given["topics"] = [item.topic for item in members] if self.group else [self.topic]
            case "both_stand":
                given["ids"] = [given["ids"]] if "ids" in given else [self.a, self.b]
            case "release":
                given["ids"] = [given.get("ids") or self.group or self.topic]
            case "join" | "part":
                given["names"] = [given.pop("a", self.a), given.pop("b", self.b)]
            case "same" | "no_conflict":
                given = {"a": self.a, "b": self.b} | given
        return read_act(given | {"why": why})


def remember_name(response: Response, visitor: Visitor, name: str) -> Response:
    if not visitor.name:
        response.set_cookie(NAME_COOKIE, quote(name, safe=""), max_age=_A_YEAR, samesite="strict")
    return response
