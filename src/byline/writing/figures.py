"""Figures and citations that the user never gave become placeholders."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from byline.core.text import words

NUMBER, CITATION, LINK = "[number]", "[citation]", "[link]"

_UNITS = "one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split(), 1)}
_SPELT |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"twice": 2, "hundred": 100, "thousand": 1000}
_WORD = "|".join(sorted(_SPELT, key=len, reverse=True))
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "billion": 10**9}
_FIGURE = re.compile(
    rf"""(?:
        (?<![A-Za-z\d_.])(?<![A-Za-z][-–@])(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:[.,]\d+)*|\.\d+)
        (?!D\b|\d|[.,]\d)(?P<scale>[kKMB]\b|\ (?:thousand|million|billion)\b)?(?:st|nd|rd|th)?
      | \b(?i:(?P<spelt>{_WORD})(?:[-\ ](?P<units>{_WORD}))?)(?=fold\b|\b)
    )""",
    re.VERBOSE,
)
_PERCENT = re.compile(r"\s?(?:\\?%|per ?cent)|\s?(?:[-–]|to|and)\s?[\d.]+\s?%")
_TIMES = re.compile(r"\s?[x×](?!\w)|[- ]?(?:fold|times)\b")
# A number in words is a result only before what it measures: "three times", but not "two reasons".
_MEASURED = re.compile(
    r"""[-\ ]?(?:orders?\ of\ magnitude|million|billion)
      | (?:\ (?!of\ )[\w-]+){0,3}?\ (?:points|datasets|data\ sets|benchmarks|corpora|languages|pairs|tasks|domains
        |baselines|participants|patients|subjects|annotators|users|experts|studies|experiments|years|months|sites)\b""",
    re.VERBOSE,
)
_ENUMERATOR = re.compile(r"(?:^\s*|[:;,.] +|\band )\(?\d\d?(?=\) )|^\s*\d\d?(?=\. )|\(\d(?=\) )", re.MULTILINE)
_NAME = r"(?:(?:van|von|de|der|den) )*[A-ZÀ-Þ][\w'’-]+"
_YEAR = r"(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"""[(\[][^()\[\]]{{0,80}}?{_NAME}(?: et al\.?)?,? {_YEAR}(?:[;,][^()\[\]]{{0,160}})?[)\]]"""
    rf"""|\b{_NAME}(?: (?:and|&) {_NAME})? \({_YEAR}\)"""
    rf"""|\b{_NAME} (?:et al\b\.?|and colleagues)(?:,? (?:\({_YEAR}\)|\[?{_YEAR}\]?))?"""
    r"""|\[\d+(?:\s*[,–-]\s*\d+)*\]|\\cite\w*\{[^}]*\}|\barXiv:\s?[\d.]+\d|\b(?:doi:\s?)?10\.\d{4,}/\S*\w"""
)
_LINK = re.compile(r"""(?:https?://|www\.|\bgithub\.com/)[^\s<>()]*[\w/]""")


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
            is_claim = bool(found["digits"] or _unit(found) or _MEASURED.match(text, found.end()))
            yield Figure(_value(found), _unit(found), *found.span(), is_claim)


class Given:
    """What the user's own input vouches for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = set(words(text))
        self._figures = {(figure.value, figure.unit) for figure in figures(text)}
        # "WMT-14" vouches for "WMT 14".
        self._figures |= {(Decimal(digits), "") for digits in re.findall(r"(?<=[A-Za-z]-)\d+(?:\.\d+)?", text)}

    def has(self, figure: Figure) -> bool:
        """A count of 12 does not vouch for 12%, but a score of 91.4, or of 0.914, does for 91.4%."""
        value = figure.value
        if isinstance(value, str):
            return value in self._text
        forms = {(value, figure.unit)}
        if figure.unit == "%":
            forms |= {(score, "") for score in (value, value / 100) if score % 1}
        elif not figure.unit:
            forms |= {(value, "x"), (value, "%"), (100 * value if value < 1 else value, "%")}
        return not self._figures.isdisjoint(forms)

    def masked(self, draft: str) -> str:
        draft = _LINK.sub(lambda link: link[0] if link[0] in self._text else LINK, draft)
        draft = _CITATION.sub(lambda cited: cited[0] if self._has_citation(cited[0]) else CITATION, draft)
        for figure in reversed(list(figures(draft))):
            if figure.is_claim and not self.has(figure) and not self._is_quoted(draft, figure):
                times = " times" if draft[figure.start : figure.end].lower() == "twice" else ""
                draft = f"{draft[: figure.start]}{NUMBER}{times}{draft[figure.end :]}"
        return draft

    def _has_citation(self, citation: str) -> bool:
        names = set(words(citation)) - {"et", "al", "and", "colleagues"}
        return citation in self._text or (names <= self._words and not all(map(str.isdigit, names)))

    def _is_quoted(self, draft: str, figure: Figure) -> bool:
        """Inside a link or citation that has just been let through."""
        spans = (found.span() for pattern in (_LINK, _CITATION) for found in pattern.finditer(draft))
        return any(start <= figure.start < end for start, end in spans)


def has_placeholder(text: str) -> bool:
    return any(placeholder in text for placeholder in (NUMBER, CITATION, LINK))


def _unit(found: re.Match[str]) -> str:
    if _PERCENT.match(found.string, found.end()):
        return "%"
    return "x" if _TIMES.match(found.string, found.end()) or found[0].lower() == "twice" else ""


def _value(found: re.Match[str]) -> Decimal | str:
    if found["spelt"]:
        first, second = (_SPELT.get((found[part] or "").lower(), 0) for part in ("spelt", "units"))
        return Decimal(first * second if second >= 100 else first + second)
    digits = re.sub(r",(?=\d{3}(?!\d))", "", found["digits"]).replace(",", ".")
    if digits.count(".") > 1:  # A version or a date.
        return found["digits"]
    return Decimal(digits) * _SCALES.get((found["scale"] or "").strip().lower(), 1)
