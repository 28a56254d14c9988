"""An author's LaTeX mathematics, parsed and written again, so that only known commands in a sound order reach TeX."""

import re
from collections import deque

from orchestrator.export.latex_text import escape


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_DELIMITERS = frozenset("()[]|./") | _commands(
    "{ } | langle rangle lceil rceil lfloor rfloor lvert rvert lVert rVert vert Vert lbrace rbrace backslash"
)
_OPERATORS = _commands(
    """sum prod coprod int iint iiint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge bigsqcup lim limsup liminf
    sup inf max min det gcd Pr arg deg dim exp hom ker lg ln log sin cos tan cot sec csc sinh cosh tanh arcsin arccos
    arctan"""
)
_SYMBOLS = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    aleph beth ell hbar wp Re Im infty partial nabla emptyset varnothing forall exists nexists neg lnot top bot angle
    triangle square blacksquare Box prime dagger pm mp times div cdot ast star circ bullet cap cup sqcup vee wedge land
    lor setminus smallsetminus oplus otimes odot rtimes ltimes le leq ge geq leqslant geqslant ne neq ll gg equiv sim
    simeq approx cong propto asymp lesssim gtrsim prec succ preceq succeq subset supset subseteq supseteq subsetneq
    supsetneq nsubseteq in ni notin not mid nmid parallel perp models vdash nleq ngeq triangleleft trianglelefteq to
    gets mapsto longmapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow longrightarrow
    Longrightarrow Longleftrightarrow hookrightarrow twoheadrightarrow rightharpoonup uparrow downarrow nearrow searrow
    implies impliedby iff therefore because dots ldots cdots vdots ddots colon bmod quad qquad displaystyle textstyle
    , ; : ! % & # _ $"""
)
_ONE_ARGUMENT = _commands(
    """mathbb mathcal mathfrak mathrm mathbf mathit mathsf mathtt boldsymbol operatorname hat widehat tilde widetilde
    bar overline underline vec dot ddot check overrightarrow overbrace underbrace pmod mod boxed xrightarrow sqrt"""
)
_TWO_ARGUMENTS = _commands("frac dfrac tfrac binom overset underset stackrel")
_TEXT = _commands("text textrm textit textbf mbox")
_SIZE = re.compile(r"\\[Bb]igg?[lrm]?")
_COLUMNS = {"cases": 2, "aligned": 10} | {f"{kind}matrix": 10 for kind in ("", "p", "b", "B", "v", "V")}
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\(?:text(?:rm|it|bf)?|mbox)\{[^{}$]*\}|\\[A-Za-z]+|\\.|\S", re.S)
_ENCLOSED = re.compile(r"(\$\$?|\\[(\[]|\\begin\{\w+\*?\})(.+?)(?:\$\$?|\\[)\]]|\\end\{\w+\*?\})", re.S)
_LONGEST = 5000
_DEEPEST = 12


class _Unsafe(Exception):
    pass


def formula(source: str) -> str:
    """A formula with its delimiters, typeset; or shown as it was typed, if it has anything unknown or unsound."""
    found = _ENCLOSED.fullmatch(source) if len(source) <= _LONGEST else None
    try:
        if not found:
            raise _Unsafe
        tokens = deque(_TOKEN.findall(found[2]))
        if found[1] in ("$", r"\("):
            return f"${_Parser(tokens).until('')}{{}}$"
        tokens.append(r"\end{aligned}")
        rows = _Parser(tokens).environment("aligned")
        if tokens:
            raise _Unsafe
        return rf"\[{rows}\]"
    except _Unsafe:
        return rf"\texttt{{{escape(source)}}}"


class _Parser:
    def __init__(self, tokens: deque[str]) -> None:
        self._tokens = tokens
        self._depth = 0

    def until(self, closer: str) -> str:
        body = self._sequence(closer)
        self._take()
        return body

    def environment(self, name: str) -> str:
        end, body, column = rf"\end{{{name}}}", "", 1
        while True:
            body += "{}" + self._sequence("&", r"\\", end)
            token = self._take()
            column = column + 1 if token == "&" else 1
            if column > _COLUMNS.get(name, 0):
                raise _Unsafe
            body += token
            if token == end:
                return rf"\begin{{{name}}}{body}"

    def _peek(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def _take(self) -> str:
        return self._tokens.popleft() if self._tokens else ""

    def _sequence(self, *closers: str) -> str:
        parts: list[str] = []
        scripts = ""
        while (token := self._peek()) not in closers:
            if token not in ("^", "_", "'"):
                parts.append(self._atom())
                scripts = ""
                continue
            self._take()
            place = "_" if token == "_" else "^"
            if place in scripts and not (token == "'" and parts[-1] == "'"):  # TeX refuses a second one
                parts.append("{}")
                scripts = ""
            parts.append(token if token == "'" else token + self._argument())
            scripts += place
        return "".join(parts)

    def _argument(self) -> str:
        return self._atom() if self._peek() == "{" else f"{{{self._atom()}}}"

    def _delimiter(self) -> str:
        if (token := self._take()) not in _DELIMITERS:
            raise _Unsafe
        return token + " " * token[-1].isalpha()

    def _atom(self) -> str:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise _Unsafe
        atom = self._expand(self._take())
        self._depth -= 1
        return atom

    def _expand(self, token: str) -> str:
        command, _, inside = token.removesuffix("}").partition("{")
        if token == "{":
            return f"{{{self.until('}')}}}"
        if token in _OPERATORS and self._peek() in (r"\limits", r"\nolimits"):
            return f"{token}{self._take()} "
        if token in _SYMBOLS or token in _OPERATORS or token in _DELIMITERS:
            return token + " " * token[-1].isalpha()
        if token == r"\sqrt" and self._peek() == "[":
            self._take()
            return rf"\sqrt[{{{self.until(']')}}}]{self._argument()}"
        if token in _ONE_ARGUMENT or token in _TWO_ARGUMENTS:
            return token + "".join(self._argument() for _ in range(1 + (token in _TWO_ARGUMENTS)))
        if token == r"\left":
            return token + self._delimiter() + self.until(r"\right") + r"\right" + self._delimiter()
        if _SIZE.fullmatch(token):
            return token + self._delimiter()
        if command == r"\begin":
            return self.environment(inside)
        if command in _TEXT:
            return f"{command}{{{escape(inside)}}}"
        if token in ("~", "\\ ", "\\\n"):
            return "\\ "
        if re.fullmatch(r"[A-Za-z0-9+*=<>,;:!?@-]", token):
            return token
        if len(token) == 1 and not token.isascii():
            return rf"\text{{{escape(token)}}}"
        raise _Unsafe
