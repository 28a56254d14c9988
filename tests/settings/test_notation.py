"""The notation profile: how it is read, what it translates, and its log."""

from pathlib import Path

import pytest

from orchestrator.errors import SettingsError
from orchestrator.schema.notation import Profile
from orchestrator.score.notation import translate
from orchestrator.settings.notation import load_profile, log_conflicts

PROFILE = Path("NOTATION.md")
USUAL = "- r(T) -> rho(T)\n- BC, B.C. -> BCE\n- spr(T) -> rho(T)\n"


def profile(text):
    PROFILE.write_text(text, encoding="utf-8")
    return load_profile(PROFILE)


@pytest.mark.parametrize(
    "text",
    [
        "- r(T) -> rho(T)",
        "r(T) → rho(T)",
        "* `r(T)` is written as `rho(T)`.",
        "1. **r(T)** => **rho(T)** (spectral radius)",
        "- Spectral radius: $r(T)$ written as $rho(T)$",
        "- **Spectral radius:** `rho(T)` (not `r(T)`)",
        "- Use rho(T) instead of r(T)",
        "- Use `rho(T)` for the spectral radius, not `r(T)`",
        "Write `r(T)` as `rho(T)`.",
        "- rho(T) <- r(T)",
        "- **Spectral radius**: `rho(T)` (sources may use `r(T)`)",
        "| Concept | Notation | Notes |\n|-|-|-|\n| Radius | rho(T) | not r(T) |",
        '- Replace "r(T)" with "rho(T)"',
        "| Source | Mine |\n|---|---|\n| `r(T)` | `rho(T)` |",
        "Preferred | Instead of\n--- | ---\nrho(T) | r(T)",
        "| Concept | Mine | Alternatives | Notes |\n|:-|-|-|-|\n| Radius | rho(T) | r(T) | |\n| Sum | + | - | |",
        "| Symbol | Written as | Meaning |\n|-|-|-|\n| r(T) | rho(T) | radius |",
        "| A | B |\n|-|-|\n| r(T) | rho(T) |",
        "# Mine\n\nThese are habits, not laws.\n<!-- - a -> b -->\n| Symbol | Meaning |\n|-|-|\n| H | a space |\n\n"
        "## Notation Conflicts Log\n- x -> y\n### 2020\n- p -> q\n## More\n- r(T) -> rho(T)",
    ],
)
def test_a_convention_is_read_however_it_is_written(text):
    loaded = profile(text)
    assert [(c.theirs, c.ours) for c in loaded.conventions] == [("r(T)", "rho(T)")]
    assert Profile.model_validate_json(loaded.model_dump_json()) == loaded


@pytest.mark.parametrize("text", ["- BC → BCE, AD → CE", "- BC written as BCE; AD as CE", "- Eras: BCE/CE, not BC/AD"])
def test_one_line_may_hold_two_conventions(text):
    assert [(c.theirs, c.ours) for c in profile(text).conventions] == [("BC", "BCE"), ("AD", "CE")]


def test_advice_is_not_taken_for_a_convention():
    advice = "- Keep it short, not long\n- Matrices are written as capitals\n- f: X -> Y denotes a map\nWe, not they."
    assert profile(advice).conventions == ()


def test_commas_and_bars_may_be_part_of_a_symbol():
    loaded = profile("- (x, y) -> <x, y>\n\n| From | To |\n|-|-|\n| `|T|` | \\|\\|T\\|\\| |")
    assert [(c.theirs, c.ours) for c in loaded.conventions] == [("(x, y)", "<x, y>"), ("|T|", "||T||")]


def test_two_ways_to_write_one_symbol_are_refused_with_the_line():
    with pytest.raises(SettingsError, match=r"NOTATION\.md, line 2"):
        profile("- a -> b\n- a -> c")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r(T) <= 2r(T), but tr(T) = 0", "rho(T) <= 2rho(T), but tr(T) = 0"),
        ("Caesar's death in 44 BC isn't Augustus' in 27 BCE", "Caesar's death in 44 BCE isn't Augustus' in 27 BCE"),
        ("He died in 44 B.C. Rome mourned.", "He died in 44 BCE. Rome mourned."),
        ("r(T), or \"r(T)\", “r(T)”, «r(T)» and 'r(T)'", "rho(T), or \"r(T)\", “r(T)”, «r(T)» and 'r(T)'"),
        ("f'(r(T)) = g'(0)", "f'(rho(T)) = g'(0)"),
        ("The side BC of ABC, drawn in 44 B.C.E.", None),
        ('He wrote: "in 44 BC', None),
        ("See https://example.org/r(T)/x\n> r(T) is small", None),
    ],
)
def test_only_whole_tokens_outside_quotations_are_translated(text, expected):
    done = translate(text, profile(USUAL))
    assert (done.text, bool(done.note), done.refusals) == (expected or text, bool(expected), ())


@pytest.mark.parametrize(
    ("more", "text", "why"),
    [
        ("", "r(T) is not in rho(T)", "the statement already uses `rho(T)`"),
        ("", "r(T) < spr(T)", "would become one symbol"),
        ("## Symbols in use\n- rho(T): the resolvent set", "r(T) = 0", "for the resolvent set"),
        ("- n -> d (dimension)\n\n| Symbol | Meaning |\n|-|-|\n| d | metric |", "n = 2", "`d` for metric"),
    ],
)
def test_a_collision_is_refused_with_its_reason(more, text, why):
    done = translate(text, profile(USUAL + more))
    assert (done.text, done.applied) == (text, ())
    assert why in done.refusals[0]


def test_two_symbols_can_change_places():
    assert translate("m < n", profile("- m -> n\n- n -> m")).text == "n < m"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("rest", ["", "\n\n## Notation Conflicts Log\n\n## Thanks  \nTo Zoë"])
def test_the_log_gains_each_entry_once_and_nothing_else_changes(encoding, newline, rest):
    before = f"# Café\n- r(T) -> rho(T){rest}".replace("\n", newline)
    PROFILE.write_bytes(before.encode(encoding))
    loaded = load_profile(PROFILE)
    for _ in range(2):
        log_conflicts(PROFILE, ["`a` written as `b`", "`a` written as `b`"])
        log_conflicts(PROFILE, ["`π` written as `p`"])
    log = "\n\n## Notation Conflicts Log\n\n- `a` written as `b`\n- `π` written as `p`\n"
    after = "# Café\n- r(T) -> rho(T)" + log + "\n## Thanks  \nTo Zoë" * bool(rest)
    assert PROFILE.read_bytes() == after.replace("\n", newline).encode(encoding)
    assert load_profile(PROFILE) == loaded
    assert list(Path().iterdir()) == [PROFILE]


def test_an_entry_with_no_work_does_not_repeat_one_that_has():
    profile(USUAL)
    for _ in range(2):
        log_conflicts(PROFILE, ["`a` written as `b`", "`a` written as `b`, from Hale"])
        log_conflicts(PROFILE, ["`a` written as `b`"])
    assert PROFILE.read_text().endswith("Log\n\n- `a` written as `b`, from Hale\n")


@pytest.mark.parametrize(
    ("other", "is_refused"),
    [
        ("Let rho(T) be the resolvent set", True),
        ("The resolvent set rho(T) is open", True),
        ("The spectral radius rho(T) is real", False),
        ("The last identity rho(T) = 0 holds", False),
    ],
)
def test_a_symbol_that_another_step_uses_for_something_else_is_refused(debate, other, is_refused):
    profile(USUAL)
    cited = "(Hale, Operators, 1990, paraphrase)"
    Path("proof.md").write_text(f"1. [V] {other} {cited}\n2. [V] The spectral radius r(T) is small {cited}")
    out = debate("check", "proof.md").out
    assert ("for the resolvent set." in out, "[NC]" in out) == (is_refused, not is_refused)
    Path("proof.md").write_text(out)
    assert debate("check", "proof.md").out == out
