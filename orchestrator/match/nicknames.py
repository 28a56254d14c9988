"""Given names that one person may go by, where neither is simply the beginning of the other."""

_FAMILIES = """
    alexander sandy sasha; andrew andy drew; anne ann anna annie; anthony antony tony; charles charlie chuck
    catherine katherine kathryn kathleen cathy kathy kate katie; david dave; deborah debra debbie; daniel danny
    edward eddie ted ned; elizabeth elisabeth liz beth betty betsy; francis frank; frederick frederic fred freddie
    gerald jerry; geoffrey jeffrey jeffery geoff jeff; henry harry hank; jacob jake; james jim jimmy jamie
    jennifer jenny; john jon jack johnny; joseph joe; lawrence laurence larry; margaret maggie meg peggy
    michael mike mick; nicholas nicolas nick; patricia patty tricia; peter pete; philip phillip; rebecca becky
    richard dick rick ricky; robert bob bobby robbie; sarah sara; stephen steven steve; susan sue; theodore ted
    thomas tom tommy; william bill billy
"""
_PAIRS = frozenset(
    (one, other)
    for family in _FAMILIES.replace("\n", ";").split(";")
    for one in family.split()
    for other in family.split()
)


def are_forms_of_one_name(a: str, b: str) -> bool:
    return (a, b) in _PAIRS
