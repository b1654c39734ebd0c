"""The amounts in a text, however they are written."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

_UNITS = "one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split(), 1)}
_SPELT |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"twice": 2, "hundred": 100, "thousand": 1000}
_WORD = "|".join(sorted(_SPELT, key=len, reverse=True))
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "billion": 10**9}
_FIGURE = re.compile(
    rf"""(?:
        (?:(?<![A-Za-z\d_.])|(?<=\ x))(?<![A-Za-z][-–@])(?<!\b20\d\d[-–])
        (?<!(?i:type)\ )(?<!(?i:phase|stage|grade)\ )
        (?P<digits>\d{{1,3}}(?:[,\ \u00a0\u202f]\d{{3}})+(?:\.\d+)?|\d+(?:[.,]\d+)*|\.\d+)
        (?!-?[DGS]\b|\d|[.,]\d)(?P<scale>[kKMB]\b|\ (?:thousand|million|billion)\b)?(?:st|nd|rd|th)?
      | \b(?i:(?P<spelt>{_WORD})(?:[-\ ](?P<units>{_WORD}))?)(?=fold\b|\b)
    )""",
    re.VERBOSE,
)
_PERCENT = re.compile(r"\s?(?:\\?%|per ?cent)|\s?(?:[-–]|to|and)\s?[\d.]+\s?%")
_TIMES = re.compile(r"\s?[x×](?!\w)|[- ]?(?:fold|times)\b")
# A few, in words, is a result only before what it measures: "three datasets", but not "two reasons".
_FEW = 4
_MEASURED = re.compile(
    r"""[-\ ]?(?:orders?\ of\ magnitude|million|billion)
      | (?:\ (?!of\ )[\w-]+){0,3}?\ (?:points|datasets|data\ sets|benchmarks|corpora|languages|pairs|tasks|domains
        |baselines|participants|patients|subjects|annotators|users|experts|studies|experiments|years|months|sites)\b""",
    re.VERBOSE,
)
_ENUMERATOR = re.compile(
    r"(?:^\s*|[:;,.] +|\band )\(?\d\d?(?=\) )|^\s*\d\d?(?=\. )|\(\d(?=\) )|(?:: |and )\d(?=\. [a-z])", re.MULTILINE
)


class Figure(NamedTuple):
    value: Decimal | str
    unit: str
    start: int
    end: int
    is_claim: bool


def figures(text: str) -> Iterator[Figure]:
    """Numbers that stand for an amount. Those in names ("GPT-2", "F1", "3D") and in lists do not."""
    enumerators = {found.end() for found in _ENUMERATOR.finditer(text)}
    for found in _FIGURE.finditer(text):
        if found.end() not in enumerators:
            is_claim = _is_claim(found)
            yield Figure(_value(found), _unit(found), *found.span(), is_claim)


def _is_claim(found: re.Match[str]) -> bool:
    if found["digits"] or _unit(found):
        return True
    number = Decimal(_value(found))
    return number > _FEW or (number > 1 and bool(_MEASURED.match(found.string, found.end())))


def _unit(found: re.Match[str]) -> str:
    if _PERCENT.match(found.string, found.end()):
        return "%"
    return "x" if _TIMES.match(found.string, found.end()) or found[0].lower() == "twice" else ""


def _value(found: re.Match[str]) -> Decimal | str:
    if found["spelt"]:
        first, second = (_SPELT.get((found[part] or "").lower(), 0) for part in ("spelt", "units"))
        return Decimal(first * second if second >= 100 else first + second)
    digits = re.sub(r"[,\s](?=\d{3}(?!\d))", "", found["digits"]).replace(",", ".")
    if digits.count(".") > 1:  # A version or a date.
        return found["digits"]
    return Decimal(digits) * _SCALES.get((found["scale"] or "").strip().lower(), 1)
