"""How alike texts are, by TF-IDF, with a person's own history to say which terms are rare."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Mapping

from byline.core.history import History, once_per_history
from byline.core.text import terms


def likeness_to_items(text: str, history: History) -> list[float]:
    """The cosine with each item's own writing."""
    dots, rarity = [0.0] * len(history), _rarity(history)
    for term, weight in _unit(text, history).items():
        for position in history.postings.get(term, ()):
            dots[position] += weight * _damped(history.terms[position].get(term, 0)) * rarity(term)
    return [dot / norm for dot, norm in zip(dots, _norms(history), strict=True)]


def likeness(first: str, second: str, history: History) -> float:
    other = _unit(second, history)
    return sum(weight * other.get(term, 0) for term, weight in _unit(first, history).items())


def _unit(text: str, history: History) -> dict[str, float]:
    counts, rarity = Counter(terms(text)), _rarity(history)
    norm = _norm(counts, rarity)
    return {term: _damped(count) * rarity(term) / norm for term, count in counts.items()}


@once_per_history
def _norms(history: History) -> list[float]:
    rarity = _rarity(history)
    return [_norm(counts, rarity) for counts in history.terms]


def _norm(counts: Mapping[str, int], rarity: Callable[[str], float]) -> float:
    return math.hypot(*(_damped(count) * rarity(term) for term, count in counts.items())) or 1


def _rarity(history: History) -> Callable[[str], float]:
    return functools.cache(lambda term: math.log((len(history) + 2) / (len(history.postings.get(term, ())) + 0.5)))


@functools.cache
def _damped(count: int) -> float:
    return count and 1 + math.log(count)
