"""The spellings of units, currencies and scale words.

Units are listed, because pint would take `men` for milli-ens and `are` for an area, and is slow to load.
"""


def _spellings(table: str) -> dict[str, str]:
    """From entries of a name and its other spellings. An underscore stands for a space."""
    entries = [entry.split() for entry in table.replace("\n", ";").split(";") if entry.strip()]
    return {spelling.replace("_", " "): entry[0] for entry in entries for spelling in entry}


_PREFIXES = {
    "n": "nano", "μ": "micro", "m": "milli", "c": "centi", "d": "deci", "h": "hecto",
    "k": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta",
}  # fmt: skip
# The symbol of each unit, its names with pint's first, and the prefixes in use with it.
_METRIC = {
    "m": ("meter metre", "nμmcdk"), "g": ("gram gramme", "nμmk"), "l": ("liter litre", "μmcdh"),
    "L": ("liter", "μmcdh"), "s": ("second", "nμm"), "Hz": ("hertz", "kMGT"), "W": ("watt", "mkMGT"),
    "Wh": ("watt_hour watt-hour", "kMGT"), "J": ("joule", "kMGTP"), "N": ("newton", "k"), "Pa": ("pascal", "hkMG"),
    "V": ("volt", "mk"), "A": ("ampere amp", "mk"), "Ah": ("ampere_hour", "m"), "Ω": ("ohm", "kM"),
    "eV": ("electron_volt electronvolt", "kMGT"), "cal": ("calorie", "k"), "bar": ("bar", "m"), "mol": ("mole", "μm"),
    "B": ("byte", "kMGTP"), "bit": ("bit", "kMG"), "t": ("tonne", "kMG"), "pc": ("parsec", "kM"),
}  # fmt: skip

UNITS = {
    spelling.replace("_", " "): _PREFIXES.get(prefix, "") + names.split()[0]
    for symbol, (names, prefixes) in _METRIC.items()
    for prefix in ("", *prefixes)
    for spelling in (prefix + symbol, *(_PREFIXES.get(prefix, "") + name for name in names.split()))
} | _spellings("""
    inch inches in " '' ′′; foot feet ft ' ′; yard yd yds; mile mi; nautical_mile nmi; furlong; fathom
    kilometer kms; centimeter cms; micrometer micron um; angstrom Å; astronomical_unit au; light_year light-year ly
    hectare ha; international_acre acre; gallon gal; quart qt; pint; fluid_ounce fl_oz; oil_barrel bbl; cc
    kilogram kilo kgs; microgram mcg; pound lb lbs; ounce oz; stone st; tonne metric_ton; carat; troy_ounce
    short_ton; long_ton; second sec secs; minute min mins; hour h hr hrs; day d; week wk; month; year y yr yrs
    mph; kph kmh kmph; knot kn kts; rpm; horsepower hp; psi; atmosphere atm; mmHg; torr; Btu
    degree ° deg; radian rad; kelvin K; kibibyte KiB; mebibyte MiB; gibibyte GiB; tebibyte TiB
    degC °C °_C oC C celsius centigrade degree_C degrees_C deg_C degree_celsius degrees_celsius degrees_centigrade
    degF °F °_F oF F fahrenheit degree_F degrees_F deg_F degree_fahrenheit degrees_fahrenheit
""")
# Where a measure is written in two units, as in `5 ft 11 in`.
SUBUNITS = {
    "foot": "inch", "stone": "pound", "pound": "ounce", "meter": "centimeter",
    "year": "month", "day": "hour", "hour": "minute", "minute": "second",
}  # fmt: skip

# `$` and `¥` are taken for the commonest currency that they stand for.
CURRENCIES = _spellings("""
    USD $ US$ US_$ dollar US_dollar; EUR € euro; GBP £ sterling pounds_sterling; JPY ¥ yen; CNY RMB CN¥ yuan
    INR ₹ Rs Rs. rupee; CAD C$ CA$; AUD A$ AU$; NZD NZ$; HKD HK$; SGD S$; BRL R$; MXN MX$; KRW ₩; RUB ₽; ILS ₪; TRY ₺
    CHF; SEK; NOK; DKK; PLN zł; CZK Kč; HUF; ZAR; AED; SAR; TWD NT$; THB ฿; IDR; NGN ₦; UAH ₴; BTC ₿
""")
PERCENT = frozenset({"%", "percent", "per cent", "pct"})
# A population is the same figure with or without one of these.
PEOPLE = frozenset({"people", "person", "persons", "inhabitants", "residents"})

SCALES = {
    word: 10 ** int(power)
    for word, power in _spellings("""
        2 hundred; 3 thousand thousands; 5 lakh lakhs; 6 million millions mil mill mio mln mn; 7 crore crores
        9 billion billions bil bln bn mrd; 12 trillion trillions tn trn
    """).items()
    if not word.isdecimal()
}
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
