"""A LaTeX document with markers as margin notes, in which the user's text stays text."""

import re
import unicodedata

# Only packages of a basic TeX Live. A character that pdfLaTeX cannot set is shown by its number.
PREAMBLE = r"""% Compile with lualatex. pdflatex works too, for the Latin alphabet.
\documentclass{article}
\usepackage[a4paper,left=38mm,right=25mm,vmargin=25mm,marginparwidth=22mm]{geometry}
\usepackage{amsmath,amssymb,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \makeatletter
  \def\UTFviii@undefined@err#1{\expandafter\unset@character\string#1\relax}
  \def\unset@character#1:#2\relax{[\UTFviii@hexcodepoint{\the\numexpr\decode@UTFviii#2\relax}]}
  \makeatother
\else
  \usepackage{fontspec}
  \ifLuaTeX
    \directlua{spare = {}}
    \newcommand{\sparefont}[1]{\IfFontExistsTF{#1}{\directlua{table.insert(spare, "#1:mode=node;")}}{}}
    \sparefont{DejaVu Serif}\sparefont{DejaVu Sans}\sparefont{Noto Serif}\sparefont{Noto Serif CJK SC}
    \sparefont{WenQuanYi Micro Hei}\sparefont{FreeSerif}\sparefont{Arial Unicode MS}\sparefont{Latin Modern Math}
    \directlua{luaotfload.add_fallback("spare", spare)}
    \setmainfont{Latin Modern Roman}[RawFeature={fallback=spare}]
    \setmonofont{Latin Modern Mono}[RawFeature={fallback=spare}]
  \fi
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setcounter{secnumdepth}{0}
\sloppy
\reversemarginpar
\extrafloats{200}
\newcommand{\marker}[1]{\leavevmode\marginpar{\raggedleft\small\texttt{#1}}}
\begin{document}"""
END = r"\end{document}"

_ESCAPES = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",  # or it could start an optional argument
    "]": "{]}",
}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffd-\uffff]")
_LIGATURE = re.compile(r"([-,]|\\text(?:less|greater)\{\})(?=\1)")  # -- would become a dash
_PIECE = re.compile(r".{1,1000}(?: |\Z)|.{1,1000}")  # TeX reads a line at a time, into a buffer of fixed size


def escape(text: str) -> str:
    """Any text as part of one paragraph or heading. Line breaks become spaces."""
    text = _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "?", unicodedata.normalize("NFC", text))
    pieces = ("".join(_ESCAPES.get(character, character) for character in piece) for piece in _PIECE.findall(text))
    return _LIGATURE.sub(r"\1\\kern0pt", "%\n".join(pieces))


def margin_note(tag: str) -> str:
    """A marker such as `[V*][NC]`, to open a paragraph or an item with. It cannot stand in a heading or a table."""
    return rf"\marker{{{escape(tag)}}}"
