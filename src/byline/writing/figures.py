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
        (?:(?<![A-Za-z\d_.])|(?<=\ x))(?<![A-Za-z][-–@])(?<!\b20\d\d[-–])
        (?<!(?i:type)\ )(?<!(?i:phase|stage|grade)\ )
        (?P<digits>\d{{1,3}}(?:[,\ \u00a0\u202f]\d{{3}})+(?:\.\d+)?|\d+(?:[.,]\d+)*|\.\d+)
        (?!-?[DGS]\b|\d|[.,]\d)(?P<scale>[kKMB]\b|\ (?:thousand|million|billion)\b)?(?:st|nd|rd|th)?
      | \b(?i:(?P<spelt>{_WORD})(?:[-\ ](?P<units>{_WORD}))?)(?=fold\b|\b)
    )""",
    re.VERBOSE,
)
_PERCENT = re.compile(r"\s?(?:\\?%|per ?cent)|\s?(?:[-–]|to|and)\s?[\d.]+\s?%")
_NOUN = re.compile(r" ?(?!and\b|vs\b|to\b)[^\W\d]")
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
_NAME = r"(?:(?:van|von|de|der|den) )*[A-ZÀ-Þ][\w'’-]+"
_YEAR = r"(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"""[(\[][^()\[\]]{{0,80}}?{_NAME}(?: et al\.?)?,? {_YEAR}(?:[;,][^()\[\]]{{0,160}})?[)\]]"""
    rf"""|\b{_NAME}(?: (?:and|&) {_NAME})? \({_YEAR}\)"""
    rf"""|\b{_NAME} (?:et al\b\.?|and colleagues)(?:,? (?:\({_YEAR}\)|\[?{_YEAR}\]?))?"""
    r"""|\[\d+(?:\s*[,–-]\s*\d+)*\]|\\cite\w*\{[^}]*\}|\barXiv:\s?[\d.]+\d|\b(?:doi:\s?)?10\.\d{4,}/\S*\w"""
)
_PROPORTION = re.compile(r"\b(?:doubl(?:ed|es)|tripl(?:ed|es\b(?= the))|halv(?:ed|es\b(?= the))|by (?:half|a third))\b")
_BLANK = re.compile(r"\bX+(?:\.X+)?(?=\s?%)")
_LINK = re.compile(r"""(?:https?://|www\.|\b[\w.-]+\.(?:com|org|net|io|co|ai|edu)/)[^\s<>()]*[\w/]""")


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


class Given:
    """What the user's own input vouches for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = [set(words(line)) for line in re.split(r"[\n;]", text)]
        self._figures: set[tuple[Decimal | str, str]] = set()
        for figure in figures(re.sub(r"\d+ (?:words|sentences)\W*$", "", text)):  # A limit on length is no result.
            self._figures.add((figure.value, figure.unit))
            if "%" in text and not _NOUN.match(text, figure.end):
                self._figures.add((figure.value, "%"))  # As in "accuracy (%): 85", or "81, 85 and 93%".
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
        draft = _PROPORTION.sub(lambda word: word[0] if self._has_proportion(word[0]) else f"[{word[0]}]", draft)
        draft = _BLANK.sub(NUMBER, draft)
        for figure in reversed(list(figures(draft))):
            if figure.is_claim and not self.has(figure) and not self._is_quoted(draft, figure):
                times = " times" if draft[figure.start : figure.end].lower() == "twice" else ""
                draft = f"{draft[: figure.start]}{NUMBER}{times}{draft[figure.end :]}"
        return draft

    def _has_proportion(self, said: str) -> bool:
        return words(said)[-1][:3] in self._text.lower() or any(unit for _, unit in self._figures)

    def _has_citation(self, citation: str) -> bool:
        """Each work's names and year must have been given together."""
        works = (set(words(work)) - {"et", "al", "and", "colleagues", "e", "g", "see"} for work in citation.split(";"))
        return citation in self._text or all(
            not all(map(str.isdigit, work)) and any(work <= line for line in self._lines) for work in works
        )

    def _is_quoted(self, draft: str, figure: Figure) -> bool:
        """Inside a link or citation that has just been let through."""
        spans = (found.span() for pattern in (_LINK, _CITATION) for found in pattern.finditer(draft))
        return any(start <= figure.start < end for start, end in spans)


def has_placeholder(text: str) -> bool:
    return any(placeholder in text for placeholder in (NUMBER, CITATION, LINK))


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
