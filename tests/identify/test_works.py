"""Sources that are set aside as having nothing in common are grouped as if all had been compared."""

import random

from orchestrator.identify.works import Identity, _grouped, group_works

NAMES = [
    *("Livy", "Livy 21.3", "Tac. Ann.", "Tacitus, Annals", "Tacitus", "Annals", "Dio", "https://example.org/a"),
    *("BBC", "British Broadcasting Corporation", "Time", "Time magazine", "time.com", "Britannica Online"),
    *("Encyclopaedia Britannica", "Archaeology Today", "Archeology Today", "Syme 1939", "R. Syme, Sallust"),
]


def sources(chance):
    def maybe(choices, share):
        return chance.choice(choices) if chance.random() < share else None

    for _ in range(chance.randint(2, 7)):
        author, title = maybe(["Syme", "Syme, Ronald", "Tacitus"], 0.3), maybe(["Annals", "Sallust", "Time"], 0.3)
        name, parents = maybe(NAMES, 0.6 if author or title else 1), chance.sample(NAMES, chance.choice([0, 0, 1, 2]))
        source = Identity(name, author, title, maybe([1939], 0.3), maybe(["https://example.org/a"], 0.1), (*parents,))
        yield source, name or ", ".join(filter(None, [author, title]))


def test_works_are_those_that_comparing_all_the_sources_gives():
    chance, joined = random.Random(0), 0
    for _ in range(1000):
        labels = dict(sources(chance))
        works = group_works(labels)
        assert works == _grouped(labels)
        joined += len(set(works.values())) < len(labels)
    assert 200 < joined < 900
