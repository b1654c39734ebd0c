"""Figures and citations that the user never gave become placeholders."""

import re
from decimal import Decimal

from byline.core.text import words
from byline.writing.figures import Figure, figures

NUMBER, CITATION, LINK = "[number]", "[citation]", "[link]"

_NOUN = re.compile(r" ?(?!and\b|vs\b|to\b)[^\W\d]")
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
