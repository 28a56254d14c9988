"""Plain text, Markdown and HTML: the author's words, where they stand, and how they are cited."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.library.files import Upload, read_documents
from tests.library.samples import citation, located, read_one, write

BOOK = """\
The Project Gutenberg eBook of Lives of the Pilots

Title: Lives of the Pilots
       With a Table of Tides

Author: Marta Holm

Release Date: May 2, 2004 [EBook #1]

*** START OF THE PROJECT GUTENBERG EBOOK LIVES OF THE PILOTS ***

Produced by a volunteer


LIVES OF THE PILOTS

Translated from the Danish


CONTENTS

  LIFE OF ANDERS            1
  LIFE OF BERIT             9


PREFACE

The author of these lives was born on an island, and we know next to
nothing else of her.


LIFE OF ANDERS.

He was born at Skagen [1] in the year of the flood, and was the great-
grandson of a pilot who had served the _old_ king.

II. He drowned in his seventy-third year, and they wrote on his stone:

HERE LIES A PILOT

C. Lund paid for it.[2] III. His boat was sold.

     *     *     *     *     *

The translator thinks that this is all very doubtful.

FOOTNOTES:

[Footnote 1: Others say Aalborg.

They are wrong.]


LIFE OF BERIT. [3]

I. She kept the light for forty years.

[Illustration: The light]

III. She left it to her niece.

THE END

*** END OF THE PROJECT GUTENBERG EBOOK LIVES OF THE PILOTS ***

You may give this away.
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_translated_book_is_cited_by_life_and_chapter_without_its_editors_words(ending):
    read = read_documents([write("book.txt", "\ufeff" + BOOK.replace("\n", ending))])
    anders, berit = "Life of Anders", "Life of Berit"
    assert located(read.documents[0]) == [
        (
            f"{anders} 1",
            anders,
            "He was born at Skagen in the year of the flood, and was the great-grandson of a pilot who had served "
            "the old king.",
        ),
        (
            f"{anders} 2",
            anders,
            "He drowned in his seventy-third year, and they wrote on his stone:\n"
            "HERE LIES A PILOT\nC. Lund paid for it.",
        ),
        (f"{anders} 3", anders, "His boat was sold."),
        (f"{berit} 1–2", berit, "She kept the light for forty years."),
        (f"{berit} 3", berit, "She left it to her niece."),
    ]
    assert citation(read.documents[0]) == ("Marta Holm", "Lives of the Pilots", None)
    [warning] = read.warnings
    assert '"Preface" and what follows a row of stars' in warning


def test_an_author_keeps_her_own_preface_and_what_follows_a_rule():
    text = " ".join(s.text for s in read_one("book.txt", BOOK.replace("Translated from the Danish", "")).sections)
    assert "born on an island" in text
    assert "very doubtful" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "BOOK I\n\nCHAPTER IV.\n\nTHE SIEGE\n\nIt began.\n\nBOOK II\n\nChapter 1\n\nIt ended.",
            [("Book I, Chapter IV", "The Siege", "It began."), ("Book II, Chapter 1", None, "It ended.")],
        ),
        (
            "Anders\n\nHe drowned.\n\nBerit\n\nShe did not.",
            [("Anders", "Anders", "He drowned."), ("Berit", "Berit", "She did not.")],
        ),
        ("\n\nHe drowned.\n\nShe did not.\n", [("lines 3–5", None, "He drowned.\nShe did not.")]),
        ("Bring:\n\n1. Rope.\n\n2. Tar.", [("lines 1–5", None, "Bring:\n1. Rope.\n2. Tar.")]),
        ("Book one was lost in the fire.", [("line 1", None, "Book one was lost in the fire.")]),
        (
            "CONTENTS\n\nThe life and the death of Anders, who was a pilot of the north.\n\n"
            "Berit ...... 9\n\nANDERS\n\nSo.",
            [("Anders", "Anders", "So.")],
        ),
        ("NOTES\n\nHe drowned.", [("Notes", "Notes", "He drowned.")]),
        ("Anders drowned\nBerit did not", [("lines 1–2", None, "Anders drowned\nBerit did not")]),
        ("ANDERS DROWNED IN 1801.", [("line 1", None, "ANDERS DROWNED IN 1801.")]),
        (
            "He left the har-\nbour at twenty-\none for Anglo-\nSaxon ports.",
            [("lines 1–4", None, "He left the harbour at twenty-one for Anglo-Saxon ports.")],
        ),
    ],
)
def test_plain_text_is_located_by_what_it_has(text, expected):
    assert located(read_one("a.txt", text)) == expected


def test_page_numbers_in_the_text_go_and_a_numbered_list_stays():
    pages = "".join(f"{'The tide came in and went out. ' * 30}It ({page}) turned.\n\n" for page in range(1, 41))
    assert "(" not in "".join(section.text for section in read_one("a.txt", pages).sections)
    listed = " ".join(f"({number}) a rope," for number in range(1, 41))
    assert read_one("b.txt", listed).sections[0].text == listed


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.sampled_from(["the", "pilot", "Skagen", "1801,", "northward", "sailed."]), min_size=30),
        min_size=1,
        max_size=4,
    ),
    st.integers(45, 100),
)
def test_the_width_of_the_lines_does_not_change_the_text(paragraphs, width):
    texts = [f"So {' '.join(words)} ended." for words in paragraphs]
    wrapped = "\n\n".join(textwrap.fill(text, width) for text in texts)
    [document] = read_documents([Upload("a.txt", wrapped.encode())]).documents
    assert "\n".join(section.text for section in document.sections) == "\n".join(texts)


def test_markdown_is_cited_by_its_front_matter_and_located_by_its_headings():
    text = """\
        ---
        author: [Marta Holm, {name: C. Lund}]
        date: 1892-05-01
        tier: primary
        ---
        # Pilots

        ## Anders

        ### Death

        He *drowned* off
        [Skagen](https://example.org/skagen).[^1] <script>alert(1)</script>

        | Born | Died |
        |---|---|
        | 1728 | 1801 |

        ## References

        Lund, Tides.

        [^1]: Others say Aalborg.
        """
    document = read_one("a.md", textwrap.dedent(text))
    assert (*citation(document), document.source.tier) == ("Marta Holm; C. Lund", "Pilots", 1892, "primary")
    assert located(document) == [("Anders, Death", "Anders, Death", "He drowned off Skagen.\nBorn; Died\n1728; 1801")]


def test_a_page_is_read_without_its_furniture_in_the_encoding_that_it_declares():
    page = """<!doctype html><meta charset="iso-8859-1"><title>Pilots | A site</title>
    <meta name="citation_author" content="Marta Holm"><meta name="citation_publication_date" content="1892/05/01">
    <header><a href="/">Home</a></header><nav>Menu</nav><script>var a = "<p>no</p>"</script>
    <h1>Pilots</h1><div id="toc">Anders</div>
    <h2>Anders<span class="mw-editsection">[edit]</span></h2>
    <p>He drowned in 1801<sup><a href="#n1">1</a></sup> near Ærø,<br>in 4 m<sup>2</sup> of <!-- no --><b>wa</b>ter.
    <p hidden>Not so.</p><ul><li>One<li>Two</ul><footer>All rights reserved</footer>"""
    document = read_one("a.html", page.encode("windows-1252"))
    assert citation(document) == ("Marta Holm", "Pilots", 1892)
    assert located(document) == [("Anders", "Anders", "He drowned in 1801 near Ærø, in 4 m2 of water.\nOne\nTwo")]


def test_the_real_texts_have_the_chapters_by_which_they_are_cited(data):
    def place(name, words):
        [document] = read_documents([data / "texts" / name]).documents
        return [(section.locator, section.heading) for section in document.sections if words in section.text]

    life = "Sergius Sulpicius Galba"
    assert place("suetonius.txt", "seventy-third year of his age, and") == [(f"{life} 23", life)]
    assert [locator for locator, _ in place("tacitus-histories.xml", "Camurius")] == ["1.41"]
