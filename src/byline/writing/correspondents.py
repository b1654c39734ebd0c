"""Keep what one correspondent was told, or said, out of a reply to another."""

import calendar
import re
from dataclasses import replace
from typing import NamedTuple

from byline.core.history import History, once_per_history
from byline.core.item import Item
from byline.core.team import Team
from byline.core.text import STOP_WORDS, fold, terms, words

NAME, DETAIL = "[name]", "[detail]"

_CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+\w|(?:https?://|www\.)\S+[\w/]|(?<![\w+(])\+?\(?\d[\d ()./-]{5,}\d\b"
)
_TOKEN = re.compile(r"(?<![\w\[])\w+(?:-\w+)*")
_WITHIN_A_SENTENCE = re.compile(r"(?<=[\w,;:(] )[A-ZÀ-Þ]\w+|^[A-ZÀ-Þ]\w+(?=\s*(?:,|:|$))", re.MULTILINE)
_EVERYONES = {
    *STOP_WORDS,
    *map(str.lower, (*calendar.day_name, *calendar.month_name)),
    *words("hi hello hey dear thanks best regards cheers sincerely yes ok okay sure sorry great dr prof mr ms mrs"),
}
_RUN = 3


class _Private(NamedTuple):
    names: frozenset[str]
    codes: frozenset[str]
    runs: frozenset[tuple[str, ...]]
    """Of terms, in what others wrote."""


class Discretion:
    """What the new message itself says may be repeated, and so may the authors' own names."""

    def __init__(self, team: Team, given: str) -> None:
        self._given = given
        self._known = {*words(given), *(word for member in team for word in words(member.name))}
        self._given_runs = _runs(given)
        self._private = [_private(member.history) for member in team]

    def masked(self, text: str) -> str:
        text = _CONTACT.sub(lambda contact: contact[0] if contact[0] in self._given else DETAIL, text)
        return re.sub(r"\[name\](?: \[name\])+", NAME, _TOKEN.sub(self._masked_token, text))

    def example(self, item: Item) -> Item:
        return replace(item, text=self.masked(item.text), context=self.masked(item.context))

    def quotes_another(self, sentence: str) -> bool:
        new = _runs(sentence) - self._given_runs
        return any(not new.isdisjoint(private.runs) for private in self._private)

    def _masked_token(self, token: re.Match[str]) -> str:
        strange = set(words(token[0])) - self._known
        if any(not strange.isdisjoint(private.codes) for private in self._private):
            return DETAIL
        return NAME if any(not strange.isdisjoint(private.names) for private in self._private) else token[0]


@once_per_history
def _private(history: History) -> _Private:
    """A name is a word that has a capital within a sentence, and that the history never has without one."""
    text = "\n".join(f"{item.text}\n{item.context}" for item in history.items)
    plain = {fold(word) for word in re.findall(r"\w+", _CONTACT.sub("", text)) if word.islower()}
    own = {word for item in history.items for author in item.authors for word in words(author.name)}
    return _Private(
        frozenset(map(fold, _WITHIN_A_SENTENCE.findall(text))) - plain - own - _EVERYONES,
        frozenset(word for word in words(text) if re.search(r"\d", word)),
        frozenset(run for item in history.items for run in _runs(item.context)),
    )


def _runs(text: str) -> set[tuple[str, ...]]:
    said = terms(text)
    return {tuple(said[start : start + _RUN]) for start in range(len(said) - _RUN + 1)}
