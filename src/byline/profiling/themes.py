"""A history's themes, and a few items that stand for them all. No model is needed."""

import math
import zlib
from typing import TYPE_CHECKING

from byline.core.history import History, once_per_history
from byline.core.item import Item

if TYPE_CHECKING:
    from byline.models.protocol import Vectors

SAMPLE_SIZE = 20
_MOST_THEMES = 39
_MOST_COMPARED = 3000
_DIMENSIONS = 2048
_SOLITUDE = 0.5  # Keeps one stray item from counting as a theme.
_SETTLING_ROUNDS = 2
_ONE_THEME = 0.45


@once_per_history
def spread(history: History) -> list[Item]:
    """At most `SAMPLE_SIZE` items, the most representative first, with small themes among the large."""
    if len(history) <= SAMPLE_SIZE:
        return list(reversed(history.items))
    return [history.items[position] for position in _exemplars(history)[:SAMPLE_SIZE]]


@once_per_history
def themes(history: History) -> list[list[int]]:
    """The positions of each theme's items, the most typical first. Each theme gathers around an exemplar."""
    import numpy as np

    vectors = _vectors(history, range(len(history)))
    centres = vectors[_exemplars(history)[: round(1.2 * math.sqrt(len(history)))]]
    for _ in range(_SETTLING_ROUNDS):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = _unit(np.stack([vectors[nearest == theme].sum(axis=0) for theme in range(len(centres))]))
    # A large theme draws several exemplars, whose centres then point much the same way.
    while len(centres) > 1 and (alike := np.triu(centres @ centres.T, 1)).max() > _ONE_THEME:
        kept, joined = divmod(int(alike.argmax()), len(centres))
        centres[kept] += centres[joined]
        centres = _unit(np.delete(centres, joined, axis=0))
    likeness = vectors @ centres.T
    nearest, typical_first = likeness.argmax(axis=1), np.argsort(-likeness.max(axis=1), kind="stable")
    found = (typical_first[nearest[typical_first] == theme].tolist() for theme in range(len(centres)))
    return [theme for theme in found if theme]


@once_per_history
def _exemplars(history: History) -> list[int]:
    """Each pick is the item most like those that no earlier pick is like.

    An item's vote is divided by the size of its theme, so that five papers on one subject are heard beside five
    hundred on another.
    """
    import numpy as np

    positions = range(0, len(history), math.ceil(len(history) / _MOST_COMPARED))
    vectors = _vectors(history, positions)
    likeness = np.clip(vectors @ vectors.T, 0, None) ** 2
    np.fill_diagonal(likeness, 0)
    votes = 1 / (likeness.sum(axis=0) + _SOLITUDE**2)
    covered = np.zeros(len(positions), np.float32)
    picks: list[int] = []
    while len(picks) < min(_MOST_THEMES, len(positions)):
        gains = np.clip(likeness - covered, 0, None) @ votes
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[picks[-1]])
        covered[picks[-1]] = 1
    return [positions[pick] for pick in picks]


def _vectors(history: History, positions: range) -> "Vectors":
    """TF-IDF, hashed into a fixed size."""
    import numpy as np

    vectors = np.zeros((len(positions), _DIMENSIONS), np.float32)
    for row, position in enumerate(positions):
        for term, count in history.terms[position].items():
            code = zlib.crc32(term.encode())
            weight = (1 + math.log(count)) * math.log(len(history) / len(history.postings[term]))
            vectors[row, code % _DIMENSIONS] += weight if code >> 31 else -weight
    return _unit(vectors)


def _unit(vectors: "Vectors") -> "Vectors":
    import numpy as np

    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return vectors
