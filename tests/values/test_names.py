import random

import pytest

from orchestrator import Orchestrator
from tests.support.helpers import cited, decide


def config(kind):
    return {"predicates": {"author": {"values": "one", "kind": kind}}}


def claims(*values):
    return [
        {"subject": "A book", "predicate": "author", "object": value, "sources": [cited(f"Shop {letter}", "tertiary")]}
        for letter, value in zip("ABCDEFGH", values, strict=False)
    ]


def positions(kind, *values):
    with Orchestrator(":memory:", config=config(kind)) as orchestrator:
        orchestrator.submit_many(claims(*values))
        return orchestrator.positions(all=True)


def relation(kind, first, second):
    """What the ledger made of two values."""
    found = positions(kind, first, second)
    if len(found) == 1:
        return "same"
    if any(position.status == "contested" for position in found):
        return "conflict"
    coarse = [position.object for position in found if len(position.sources) == 2]
    return "in doubt" if not coarse else "second is finer" if coarse == [first] else "first is finer"


ONE_PERSON = {
    "same": [
        ("Ronald Syme", "Syme, Ronald"),
        ("Ronald Syme", "SYME, RONALD"),
        ("Ronald Syme", "SYME Ronald"),
        ("Ronald Syme", "Prof. Sir Ronald Syme, Ph.D."),
        ("Ronald Syme", "Syme, Sir Ronald, 1903-1989"),
        ("Ronald Syme", "edited by Ronald Syme (Oxford)"),
        ("Ronald Syme", "Ronald Syme, Oxford University"),
        ("Ronald Syme", "Ronald Syme, ed."),
        ("Jane Doe", "Dr Jane Doe, MD"),
        ("Jane Doe", "Mrs. Jane Doe, CPA"),
        ("Jane Doe", "Senator Jane Doe"),
        ("Søren Dahl", "Soren Dahl"),
        ("R. Syme", "Syme R"),
        ("J.R.R. Tolkien", "Tolkien, JRR"),
        ("J.-P. Sartre", "Sartre, J. P."),
        ("Ed McBain", "McBain, Ed"),
        ("Stephen King", "King, Stephen"),
        ("B. B. King", "King B. B."),
        ("Ludwig van Beethoven", "Beethoven, Ludwig van"),
        ("Ludwig van Beethoven", "van Beethoven, Ludwig"),
        ("Gabriel García Márquez", "Garcia Marquez, Gabriel"),
        ("Émile Zola", "&Eacute;mile Zola"),
        ("Flann O'Brien", "O’Brien, Flann"),
        ("Martin Luther King Jr.", "King, Martin Luther, Jr."),
        ("John V. Smith", "Smith, John V."),
        ("Henry VIII", "Henry the Eighth"),
        ("Xi Jinping", "XI JINPING"),
        ("Gaius Julius Caesar", "Caius Iulius Caesar"),
        ("Лев Толстой", "Толстой, Лев"),
        ("毛泽东", "毛 泽东"),
    ],
    "second is finer": [
        ("R. Syme", "Ronald Syme"),
        ("Syme", "Syme, R."),
        ("President Kennedy", "John F. Kennedy"),
        ("John Tolkien", "John Ronald Reuel Tolkien"),
        ("Scott Fitzgerald", "F. Scott Fitzgerald"),
        ("L. van Beethoven", "Ludwig van Beethoven"),
        ("Julius Caesar", "Gaius Julius Caesar"),
        ("C. Iulius Caesar", "Gaius Julius Caesar"),
        ("Cn. Pompeius", "Gnaeus Pompeius Magnus"),
        ("P. Cornelius Scipio", "Publius Cornelius Scipio Africanus"),
        ("Gordian", "Gordian III"),
        ("Henry V", "Henry V, King of England"),
        ("Leo I", "Pope Leo I"),
        ("Constantine the Great", "Constantine I the Great"),
        ("Л. Толстой", "Лев Толстой"),
    ],
    "in doubt": [
        ("Martin James", "James Martin"),
        ("Greg Woolf", "Gregory Woolf"),
        ("Bill Gates", "William Gates"),
        ("Hans Müller", "Hans Mueller"),
        ("Ian McNeil", "Ian Mc Neil"),
        ("Martin Luther", "Martin Luther King"),
        ("A. Richard Birley", "Anthony R. Birley"),
        ("Constantine I", "Constantine the Great"),
    ],
    "conflict": [
        ("Ronald Syme", "Roland Syme"),
        ("A. Syme", "Ronald Syme"),
        ("Paul Jones", "Paula Jones"),
        ("George W. Bush", "George H. W. Bush"),
        ("Gordian II", "Gordian III"),
        ("Henry V", "Henry VIII"),
        ("Henry I", "Henry II"),
        ("Philip II of Spain", "Philip II of Macedon"),
        ("Pope Leo I", "Emperor Leo I"),
        ("Pliny the Elder", "Pliny (the Younger)"),
        ("John Smith Jr.", "John Smith, Sr."),
        ("C. Julius Caesar", "Lucius Julius Caesar"),
        ("Publius Cornelius Scipio Africanus", "Publius Cornelius Scipio Nasica"),
        ("Author 1", "Author 12"),
        ("秦始皇", "汉武帝"),
        ("王", "王莽"),
    ],
}

LISTS = {
    "same": [
        ("Ronald Syme; Anthony Birley", other)
        for other in (
            "Anthony Birley and Ronald Syme",
            "Ronald Syme, Anthony Birley",
            "Ronald Syme\nAnthony Birley",
            "Ronald Syme • Anthony Birley - Editor",
            "['Ronald Syme', 'Anthony Birley']",
            "Syme, Ronald / Birley, Anthony",
            "Syme, Ronald, Birley, Anthony",
            "Syme, Ronald, and Anthony Birley",
            "SYME, RONALD BIRLEY, ANTHONY",
            "Syme, Ronald (Author) &amp; Birley, Anthony (Editor)",
            "By Ronald Syme; translated by Anthony Birley; Ronald Syme",
        )
    ]
    + [
        ("Syme R, Birley AR", "Syme, R., & Birley, A. R."),
        ("Caesar, Pompey and Crassus", "Crassus, Caesar, Pompey"),
        ("Augustus, Tiberius, Nero, and Galba", "Galba; Nero; Tiberius; Augustus"),
        ("张三、李四", "李四; 张三"),
    ],
    "second is finer": [
        ("R. Syme and A. Birley", "Anthony Birley; Ronald Syme"),
        ("Birley / Birley", "Anthony Birley; Eric Birley"),
        ("Birley; A. Birley", "Anthony Birley; Eric Birley"),
        ("Syme et al.", "Ronald Syme; Anthony Birley"),
    ],
    "in doubt": [
        ("Ronald Syme Anthony Birley", "Ronald Syme; Anthony Birley"),
        ("Syme, Birley", "Ronald Syme; Anthony Birley"),
    ],
    "conflict": [
        ("Ronald Syme", "Ronald Syme; Anthony Birley"),
        ("R. Syme", "Ronald Syme; Anthony Birley"),
        ("Birley", "Anthony Birley; Eric Birley"),
        ("Ronald Syme; Anthony Birley", "Ronald Birley; Anthony Syme"),
        ("Syme, Ronald, Birley, Anthony", "Birley, Ronald, Syme, Anthony"),
        ("Ronald Syme et al.", "Ronald Syme"),
    ],
}


def cases(kind, table):
    return [(kind, *pair, expected) for expected, pairs in table.items() for pair in pairs]


@pytest.mark.parametrize(("kind", "first", "second", "expected"), cases("name", ONE_PERSON) + cases("names", LISTS))
def test_how_names_compare(kind, first, second, expected):
    assert relation(kind, first, second) == expected


def test_the_cleanest_spelling_is_shown_in_any_order():
    spellings = ["Dr Ronald Syme", "Syme, Ronald (Author)", "Ronald Syme", "SYME, RONALD", "By Ronald Syme,"]
    for order in (spellings, spellings[::-1]):
        assert [position.object for position in positions("names", *order)] == ["Ronald Syme"]


def test_a_value_with_no_name_in_it_pushes_nothing_out():
    name, number = decide(*claims("Ronald Syme", "0"), config=config("names"))
    assert "cannot be read as a list of names" in number.warnings[0]
    assert name.status == number.status == "provisional"


def test_any_jumble_of_name_parts_is_read_and_has_one_leader():
    pieces = ["Syme", "R.", "van", "the", "of", "III", "V", "Jr", "King", "et al", "Dr.", "王", "AR", "ß", "\u0301"]
    pieces += [",", ",", ";", "(", ")", " and ", "-", "'", "&amp;", "7"]
    chance = random.Random(0)
    for kind in ("name", "names"):
        jumbles = [
            {**claim, "subject": f"Book {book}"}
            for book in range(40)
            for claim in claims(*("x " * (n % 2) + " ".join(chance.choices(pieces, k=5)) for n in range(5)))
        ]
        with Orchestrator(":memory:", config=config(kind)) as orchestrator:
            orchestrator.submit_many(jumbles)
            leaders = [position.subject for position in orchestrator.positions(leading=True)]
        assert len(leaders) == len(set(leaders)) == 40
