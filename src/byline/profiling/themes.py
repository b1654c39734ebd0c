"""A few items that stand for a whole history."""

import math
import zlib

from byline.core.history import History, once_per_history
from byline.core.item import Item

SAMPLE_SIZE = 20
_MOST_COMPARED = 3000
_DIMENSIONS = 2048
_SOLITUDE = 0.5  # Keeps one stray item from counting as a theme.


@once_per_history
def spread(history: History) -> list[Item]:
    """At most `SAMPLE_SIZE` items, the most representative first, with small themes among the large.

    Each pick is the item most like those that no earlier pick is like. An item's vote is divided by
    the size of its theme, so that five papers on one subject are heard beside five hundred on another.
    """
    import numpy as np

    if len(history) <= SAMPLE_SIZE:
        return list(reversed(history.items))
    positions = range(0, len(history), math.ceil(len(history) / _MOST_COMPARED))
    vectors = np.zeros((len(positions), _DIMENSIONS), np.float32)
    for row, position in enumerate(positions):
        for term, count in history.terms[position].items():
            code = zlib.crc32(term.encode())
            weight = (1 + math.log(count)) * math.log(len(history) / len(history.postings[term]))
            vectors[row, code % _DIMENSIONS] += weight if code >> 31 else -weight
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    likeness = np.clip(vectors @ vectors.T, 0, None) ** 2
    np.fill_diagonal(likeness, 0)
    votes = 1 / (likeness.sum(axis=0) + _SOLITUDE**2)
    covered = np.zeros(len(positions), np.float32)
    picks: list[int] = []
    while len(picks) < SAMPLE_SIZE:
        gains = np.clip(likeness - covered, 0, None) @ votes
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[picks[-1]])
        covered[picks[-1]] = 1
    return [history.items[positions[pick]] for pick in picks]
