"""Compares numbers, from their readings alone."""

from decimal import Context, Decimal

from orchestrator.schema.reading import Amount, Reading

# Sums are done in fractions and rounded once, to this many digits, so amounts that are equal stay equal.
DIGITS = Context(prec=64)
_HALF = Decimal("0.5")


def are_amounts(a: Reading, b: Reading) -> bool:
    """Whether there is rounding to weigh. Two plain whole numbers are equal or not."""
    return a.kind == b.kind == "number" and bool(a.amount or b.amount)


def amount_of(reading: Reading) -> Amount:
    """Of a reading of kind `number`."""
    if reading.amount:
        return reading.amount
    value = Decimal(reading.key)
    return Amount(low=value, high=value, least=DIGITS.subtract(value, _HALF), most=DIGITS.add(value, _HALF))


def amount_refines(fine: Amount, coarse: Amount) -> bool:
    """Whether one rounds to the other or lies in its range. `$45` also refines `45`."""
    if fine.dimension != coarse.dimension or coarse.label not in ("", fine.label):
        return False
    return coarse.least <= fine.low and fine.high <= coarse.most and _vagueness(fine) < _vagueness(coarse)


def amounts_conflict(a: Amount, b: Amount) -> bool:
    if a.dimension != b.dimension or (a.label and b.label and a.label != b.label):
        return False
    if {a.label, b.label} == {"%", ""}:  # 0.12 may be 12%
        percent, share = (a, b) if a.label else (b, a)
        if percent.least <= share.high * 100 and share.low * 100 <= percent.most:
            return False
    share_a_figure = a.low <= b.high and b.low <= a.high
    return not (share_a_figure or (a.least < b.most and b.least < a.most))


def _vagueness(amount: Amount) -> tuple[Decimal, Decimal, bool]:
    return amount.high - amount.low, amount.most - amount.least, not amount.label
