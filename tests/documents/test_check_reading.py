"""What `check` makes of the many ways to write a step, a citation and a premise."""

import pytest

from orchestrator.documents.checking.check import check_analysis
from orchestrator.documents.citations.finder import find_citations
from orchestrator.settings.load import load_settings

SETTINGS = load_settings({"sources": {"MRR": {"author": "Broughton", "title": "Magistrates", "year": 1951}}})
CITED = "(Hale, *On Tides*, 1990, paraphrase)"
WORDS = '"the sea rises twice a day"'


def check(text, **options):
    return check_analysis(text, SETTINGS, **options)


def markers(text):
    return " ".join(step.number + step.marker for step in check(text).steps)


@pytest.mark.parametrize(
    "layout",
    [
        "1. [V] {a}\n2. [S] {b}",
        "1) [V] {a}\n\n2) [s] {b}",
        "(1) [V] {a}\n(2) [S] {b}",
        "1. [V] {a}\n1. [S] {b}",
        "- [V] {a}\n- [S] {b}",
        "* **[V]** {a}\n* **[S]** {b}",
        "[V] {a}\n[S] {b}",
        "[V] {a}. [S] {b}",
        "[V] 1. {a}\n\n[S] Step 2: {b}",
        "Step 1: [V] {a}\nStep 2 - [S] {b}",
        "**Step 1 [V]:** {a}\n\n**Step 2.** [S] {b}",
        "**Step 1.**\n[V] {a}\n\n**Step 2.**\n\n[S] {b}",
        "## Step 1: tides\n[V] {a}\n## Step 2 [S]\n\n{b}",
        "## 7. Tides\n1. `[V]` {a}\n## 8. Boats\n2. \\[S\\] {b}",
        "1. **Tides.** [V] {a}\n2. {b} [S]",
        "{a}. [V]\n{b}. [S]",
        "> 1. [V] {a}\n> 2. [S] {b}",
        "Proof:\n\n    1. [V] {a}\n    2. [S] {b}",
        "1.\t[V] It is so,\nas all know\n   - in short\n\n   {a}\n2.\t[S] {b}",
        "1. [V] {a}\n   ```\n   3. [~] code\n   ```\n2. [S] {b}\n\n~~~\n[~] x\n~~~\nThen:\n\n    [~] code",
        "Mark a guess with `[~]`.\n<!--\n[~] old\n-->\n1. [V] {a}\n$$\nx\n- y\n$$\n2. [S] {b}, in k[V] or $R [S]$",
        "- [V] = verified\n- [~] = speculative\n\nAims:\n- to be brief\n\n1. [V] {a}\n2. [S] {b}",
        "## Key\n- [V] Verified: it is cited\n- [~] Speculative: it is not\n## Proof\n1. [V] {a}\n2. [S] {b}",
        "1. [V] {a}\n2. [S] {b}\n\n## References\n\n1. Hale, On Tides, 1990\n2. Moss, On Boats, 1991",
    ],
)
def test_steps_are_found_in_any_layout(layout):
    analysis = check(layout.format(a=f"The sea rises {CITED}", b="By step 1, boats rise"))
    assert [(step.number, step.marker) for step in analysis.steps] == [("1", "[V]"), ("2", "[S]")]
    assert check(analysis.rendered).rendered == analysis.rendered


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. [V] {a}\n2. Boats rise\n3. [S] From step 2, x", "1[V] 2[~] 3[~]"),
        ("- [V] {a}\n- Boats rise", "1[V] 2[~]"),
        ("Step 1: [V] {a}\nStep 2: Boats rise", "1[V] 2[~]"),
        ("[V] {a}\n\nAn aside.\n\nTherefore boats rise.", "1[V] 2[~]"),
        ("- The sea rises\n- Boats rise", "1[~] 2[~]"),
        ("4. [V] {a}\n7. [S] x\n   a) [V] {a}\n   b) [S] By (a) and (4), y", "4[V] 7[S] 7a[V] 7b[S]"),
        ("1. Base case:\n   - [V] {a}\n   - [~] x\n2. [S] By step 1, y", "1.1[V] 1.2[~] 2[~]"),
        ("# A\n1. [~] x\n# B\n1. [V] {a}\n2. [S] By step 1, y", "1[~] 2[V] 3[S]"),
        ("**Lemma 4.** [~] x\n\n**Theorem 9.** [V] By Lemma 4, {a}", "1[~] 2[~]"),
        ("1. [S] By step 2, x\n2. [V] {a}", "1[S] 2[V]"),
        ("1. [V] {a}; this is used in step 2\n2. [S] By step 1, x", "1[V] 2[S]"),
    ],
)
def test_unmarked_nested_and_renumbered_steps(text, expected):
    assert markers(text.format(a=f"The sea rises {CITED}")) == expected


@pytest.mark.parametrize(
    "citation",
    [
        f"(Hale, On Tides, 1990, Theorem 2.1): {WORDS}",
        f"Hale, *On Tides* (1990), p. 4: {WORDS}",
        f"— A. B. Hale and C. van Moss, On Tides, 2nd ed., Springer, 1990. {WORDS}",
        f"[Hale (1990), On Tides, ch. 3] {WORDS}",
        f"As Hale's *On Tides* (1990) puts it, {WORDS}",
        "See _On Tides_ by Hale (1990); paraphrased.",
        f"Source: Hale, A. B., & Moss, C. (1990). On tides and seas. Wiley. {WORDS}",
        f"\n   Source: Hale, Anne. On Tides. Oxford: Clarendon Press, 1990.\n   Quote: {WORDS}",
        f'\n   - **Source:** Anne Hale, "On Tides," Sea Studies 52 (1990): 1-10\n   - **Exact words:** {WORDS}',
        "\n   Source: Hale 1990, On Tides, §4\n   > the sea rises",
        "\n   Author: Hale\n   Title: On Tides\n   Year: 1990\n   Paraphrase: yes",
        "(Source: Hale, On\n   Tides, 1990; paraphrase)",
        "(Pliny the Elder, Naturalis historia 2.212, AD 77: “aestus maris accedere”)",
        "(Strabo, Geography, c. 7 BC, III.5, paraphrase)",
        "(Suetonius, Life of Caesar, 121, 82; paraphrase)",
        "Source: Tacitus, Agricola (98), 10, 'nowhere has the sea more power'",
        "(Гельфанд, Нормированные кольца, 1941) «предел всегда существует»",
        "(Hale 1990, p. 4, paraphrase)\n\n## Bibliography\n- Hale, A. (1990). *On Tides*.",
        f"{WORDS} [3, p. 4]\n\nReferences\n\n[3] A. Hale, On Tides, 1990.",
        f"[^tides]\n\n[^tides]: Hale, On Tides (Oxford, 1990), 4: {WORDS}",
        f"{CITED}\n2. [V] So does the river (ibid., paraphrase)",
        f"Source: MRR {WORDS}",
        f"Suetonius, Life of Caesar, 121, {WORDS}",
        "(Tacitus, Agricola, 98, ch. 10, paraphrase)",
        "(Livy, History of Rome, 1st century BC, 21.3, paraphrase)",
        "hale, on tides, 1990, thm 2.1, paraphrase",
        "Source: hale, on tides, 1990, p. 4. Paraphrase.",
        f"According to bell hooks, All About Love, 2000, {WORDS}",
        f"Orwell, 1984, 1949, part 1, {WORDS}",
        f"As Hale writes in On Tides (1990), {WORDS}",
        f"In his *On Tides* (1990), Hale says {WORDS}",
        "*On Tides* (Hale, 1990), paraphrase",
        "Hale, On Tides, published in 1990, paraphrase",
        "Гельфанд, Нормированные кольца, 1941, т. 1, «предел существует»",
        '"It rises" (Hale, On Tides, 1990)',
    ],
)
def test_a_full_citation_verifies_in_any_style(citation):
    assert check(f"1. [V] The sea rises. {citation}").complete


@pytest.mark.parametrize(
    "order",
    [
        "{a}, {t}, {y}",
        "{a}, {t}, {y}, {p}",
        "{a}, {t}, {p}, {y}",
        "{a}, {y}, {t}, {p}",
        "{a} ({y}). {t}. {p}",
        "{a}; {t}; {y}; {p}",
        "{a} | {t} | {y} | {p}",
        "{p} in {a}, {t} ({y})",
        "{t} by {a} ({y}), {p}",
    ],
)
def test_author_title_and_year_are_read_in_any_order(order):
    for author, title, year in [
        ("Suetonius", "Life of Caesar", 121),
        ("Diamond", "Guns, Germs, and Steel", 1997),
        ("Sellar and Yeatman", "1066 and All That", 1930),
        ("Heller", "Catch-22", 1961),
        ("A. B. Hale", "Rome in 44 BC", 1990),
    ]:
        citation = order.format(a=author, t=title, y=year, p="Book 2")
        [(source, _, _)] = find_citations(f"The sea rises ({citation}): {WORDS}", labelled=False)
        assert (source.author, source.title, source.year) == (author, title, year)


@pytest.mark.parametrize(
    ("citation", "why"),
    [
        (WORDS, "cites no source"),
        (f"Caesar, Pompey and Crassus met in 56 BC and said {WORDS}", "cites no source"),
        (f"It rose at Ostia. Hale (1990) says {WORDS}", "lacks an author or a title"),
        (f"(Hale 1990): {WORDS}", "lacks an author or a title"),
        (f"Source: Hale (1990), Theorem 2.1, {WORDS}", "lacks an author or a title"),
        (f"Source: Hale, Theorem 2.1, 1990, {WORDS}", "lacks an author or a title"),
        (f"Source: *On Tides*, Springer, 1990, {WORDS}", "lacks an author or a title"),
        (f"(Hale, On Tides, 53) {WORDS}", "lacks a year"),
        (f"Source: Hale, On Tides, p. 1990 {WORDS}", "lacks a year"),
        (f"(Hale, Moss, and Lee, 1990) {WORDS}", "lacks an author or a title"),
        (f"It rose in Ostia, Italy, 44 BC, and he said {WORDS}", "cites no source"),
        (f"Napoleon, Emperor of the French, 1804, was told {WORDS}", "cites no source"),
        (f"(Hale, 1990). Antony then took power, saying {WORDS}", "lacks an author or a title"),
        (f"Source: Hale 1990. He writes {WORDS}", "lacks an author or a title"),
        (f"By Gelfand's Theorem (1941), {WORDS}", "lacks"),
        (f"Hale (1990), Moss wrote {WORDS}", "lacks an author or a title"),
        (f"However, boats rose, 1990, {WORDS}", "cites no source"),
        (f"Source: Hale, Tides in 44 BC, {WORDS}", "lacks"),
        (f"Source: TODO, TBD, 2020, {WORDS}", "lacks"),
        ("Author: Hale; Title: On Tides; Year: n.d.; Paraphrase: yes", "lacks a year"),
        ("(Hale, On Tides, 1990). Paraphrase needed.", "exact words"),
        ("Author: Hale\n   Year: 1990\n   Paraphrase: yes", "lacks a title"),
        ("(Hale, On Tides, 1990)", "exact words"),
        ('Source: Hale, "On the Tides of the Sea", 1990', "exact words"),
        ('It is called a "spring tide". Hale, On Tides (1990), not a paraphrase', "exact words"),
    ],
)
def test_a_citation_that_lacks_something_is_demoted_with_the_reason(citation, why):
    [step] = check(f"1. [V] The sea rises. {citation}").steps
    assert step.marker == "[~]"
    assert why in step.reason


@pytest.mark.parametrize(
    ("words", "premises"),
    [
        ("From steps 1 and 2, x", "12"),
        ("x, by (3)", "3"),
        ("Steps 1-3 give x", "123"),
        ("Combining (1)–(3), x", "123"),
        ("(1) and (3) imply f(2) = 0", "13"),
        ("x follows from Step 1 together with step 3", "13"),
        ("x (from 1, 2)", "12"),
        ("Since 1 and 2 hold, x", "12"),
        ("x, because of 1", "1"),
        ("x. Premises: 1; therefore x", "1"),
        ("By 2, x; divide by 3", "2"),
        ("x, by 1 and 2 and parity, with (y) for x", "12"),
        ("x. Premises: step 1 [V], step 2 [V]. Logic: add them", "12"),
        ("By the previous step, x", "3"),
        ("By [1] and Theorem 2, x", "1"),
        ("x\n   Premises: 1, 3\n   Reasoning: add them", "13"),
        ("x. Premises: steps 1 to 2. Chain: add them, as in 1990", "12"),
        ("x\n   - From: (1), (2), by adding the two", "12"),
        ("By step 2, he ruled from 58 to 50, says one of 3 sources", "2"),
    ],
)
def test_premises_are_found_however_they_are_named(words, premises):
    last = check("".join(f"{n}. [V] It is so {CITED}\n" for n in (1, 2, 3)) + f"4. [S] {words}").steps[-1]
    assert (last.marker, last.premises) == ("[S]", tuple(premises))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("[S] Clearly x", "it names no step as its premise"),
        (f"[S] x {CITED}", "it names no step as its premise, though its citation would earn it [V]"),
        ("[S] x. Premises: 1", "it lists premises, but not the chain of reasoning from them"),
        ("[S] By steps 1 and 9, x", "it rests on step 9, which is unknown"),
        ("[S] By step 2, x", "its premises form a cycle: it rests on itself"),
        ("[S] By step 3, x\n3. [S] By step 2, y", "its premises form a cycle: step 3 leads back to it"),
        ("[~] x. No source says so. A coin would settle it.", "No source says so"),
    ],
)
def test_the_warning_gives_each_reason(step, reason):
    assert f"\n- Step 2: {reason}\n" in check(f"1. [V] It is so {CITED}\n2. {step}").rendered
