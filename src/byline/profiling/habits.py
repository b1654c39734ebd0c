"""What can be counted about someone's writing, and how to say it."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import median_low

from byline.core.history import History, once_per_history
from byline.core.item import Item
from byline.core.profile import FieldHabits, Habits
from byline.core.text import STOP_WORDS, counted, length, sentences, terms

_PHRASES = 8
_MOSTLY, _OFTEN = 0.6, 0.35
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_I = re.compile(r"\b(?:I(?=[ '’][a-z])|[Mm]y\b)")


@once_per_history
def count_habits(history: History) -> Habits:
    labels = Counter(item.label for item in history.items if item.label is not None)
    return Habits(
        items=len(history),
        title=_field_habits([item.title for item in history.items if item.title]),
        text=_field_habits([item.text for item in history.items if item.text]),
        labels={label: round(count / labels.total(), 3) for label, count in labels.most_common()},
        phrases=phrases_of(history.items),
    )


def describe_habits(habits: Habits) -> dict[str, str]:
    """In words, by the name of each habit that the history shows."""
    said = {
        "title": _describe_field(habits.title, is_title=True),
        "text": _describe_field(habits.text, is_title=False),
        "labels": ", ".join(f"{label} ({share:.0%})" for label, share in list(habits.labels.items())[:5]),
        "phrases": ", ".join(habits.phrases),
    }
    return {name: words for name, words in said.items() if words}


def _field_habits(texts: Sequence[str]) -> FieldHabits:
    if not texts:
        return FieldHabits()

    def share(shows: Callable[[str], object]) -> float:
        return round(sum(bool(shows(text)) for text in texts) / len(texts), 3)

    lengths = [length(text) for text in texts]
    return FieldHabits(
        count=len(texts),
        words=median_low(lengths),
        sentence_words=round(sum(lengths) / sum(len(sentences(text)) for text in texts)),
        title_case=share(_is_title_case),
        lower_case=share(str.islower),
        colon=share(lambda text: ": " in text),
        question=share(lambda text: "?" in text),
        exclamation=share(lambda text: "!" in text),
        says_we=share(_WE.search),
        says_i=share(_I.search),
    )


def _is_title_case(text: str) -> bool:
    long_words = [word for word in text.split(maxsplit=30)[1:30] if len(word) > 3 and word.lower() not in STOP_WORDS]
    return sum(word[0].isupper() for word in long_words) > 0.75 * len(long_words)


def _describe_field(habits: FieldHabits, is_title: bool) -> str:
    if not habits.count:
        return ""
    remarks = {
        f"about {counted(habits.words, 'word')}": True,
        f"in sentences of about {habits.sentence_words}": not is_title and habits.words > 1.5 * habits.sentence_words,
        "in Title Case": habits.title_case >= _MOSTLY,
        "all in lower case": habits.lower_case >= _MOSTLY,
        "in sentence case": is_title and habits.title_case + habits.lower_case < _OFTEN,
        "often with a colon": is_title and habits.colon >= _OFTEN,
        "often with a question": habits.question >= _OFTEN,
        "often with an exclamation mark": habits.exclamation >= _OFTEN,
        'saying "we"': habits.says_we >= _MOSTLY,
        'saying "I"': habits.says_i >= _MOSTLY,
    }
    return ", ".join(remark for remark, holds in remarks.items() if holds)


def phrases_of(items: Sequence[Item]) -> tuple[str, ...]:
    """Those that recur in the most items. One that is in a title counts double, and so says more of the writer."""
    items_with: Counter[str] = Counter()
    titles_with: Counter[str] = Counter()
    for item in items:
        items_with.update(set(_runs(item.writing)))
        titles_with.update(set(_runs(item.title)))
    weight = {p: (n + titles_with[p]) * (1.4 if p.count(" ") > 1 else 1) for p, n in items_with.items() if n > 1}
    chosen: list[str] = []
    said: set[str] = set()
    for phrase in sorted(weight, key=lambda phrase: (-weight[phrase], phrase)):
        if len(chosen) == _PHRASES:
            break
        if len(said.intersection(terms(phrase))) < 2:
            chosen.append(phrase)
            said.update(terms(phrase))
    return tuple(chosen)


def _runs(text: str) -> Iterator[str]:
    """The last two or three of some telling words in a row, since a noun phrase ends where such a run does."""
    for is_telling, tokens in itertools.groupby(re.findall(r"\w[\w'’-]*|[^\w ]", text.lower()), _is_telling):
        if is_telling and len(run := list(tokens)) > 1:
            yield from (" ".join(run[-size:]) for size in (2, 3) if len(run) >= size)


@functools.lru_cache(maxsize=100_000)
def _is_telling(token: str) -> bool:
    return token[0].isalpha() and token.replace("’", "'").partition("'")[0] not in STOP_WORDS
