"""The public surface is the one that `surface.txt` promises."""

import pytest

from tests.support.surface import broken, current, missing, recorded


def test_the_surface_is_as_promised():
    promised, found = recorded(), current()
    report = []
    if lost := broken(promised, found):
        report += ["To remove, rename, move or newly require these breaks a promise to users. Put them back:", *lost]
    if added := [entry for entry in missing(found, promised) if entry not in lost]:
        report += [
            "These are new. Record them with `python -m tests.support.surface`, and commit tests/support/surface.txt.",
            "Each is then a promise, which a removal would break:",
            *added,
        ]
    if report:
        pytest.fail("\n".join(report), pytrace=False)


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ({"f": ["1.a!", "2.b=1", "c=None"], "g": ["1.a!"]}, []),
        ({"f": ["1.a=None", "2.b=1"]}, []),
        ({}, ["f"]),
        ({"f": ["1.a!", "b=1"]}, ["f: 2.b=1"]),
        ({"f": ["1.a!", "2.b=2"]}, ["f: 2.b=1"]),
        ({"f": ["1.a!", "2.b=1", "c!"]}, ["f: c!"]),
    ],
)
def test_only_what_would_fail_a_caller_counts_as_broken(now, lost):
    assert broken({"f": ["1.a!", "2.b=1"]}, now) == lost
