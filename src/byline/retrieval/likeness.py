"""How alike texts are, by TF-IDF, with a person's own history to say which terms are rare."""

import math
from collections import Counter
from collections.abc import Mapping

from byline.core.history import History, once_per_history
from byline.core.text import terms


def likeness_to_items(text: str, history: History) -> list[float]:
    """The cosine with each item's own writing."""
    dots = [0.0] * len(history)
    for term, weight in _unit(text, history).items():
        for position in history.postings.get(term, ()):
            dots[position] += weight * _weight(term, history.terms[position].get(term, 0), history)
    return [dot / norm for dot, norm in zip(dots, _norms(history), strict=True)]


def likeness(first: str, second: str, history: History) -> float:
    other = _unit(second, history)
    return sum(weight * other.get(term, 0) for term, weight in _unit(first, history).items())


def _unit(text: str, history: History) -> dict[str, float]:
    counts = Counter(terms(text))
    norm = _norm(counts, history)
    return {term: _weight(term, count, history) / norm for term, count in counts.items()}


@once_per_history
def _norms(history: History) -> list[float]:
    return [_norm(counts, history) for counts in history.terms]


def _norm(counts: Mapping[str, int], history: History) -> float:
    return math.hypot(*(_weight(term, count, history) for term, count in counts.items())) or 1


def _weight(term: str, count: int, history: History) -> float:
    rarity = math.log((len(history) + 2) / (len(history.postings.get(term, ())) + 0.5))
    return count and (1 + math.log(count)) * rarity
