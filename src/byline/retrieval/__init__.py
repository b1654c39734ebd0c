"""Find the pieces of someone's own history that bear on an input."""

from collections.abc import Callable, Sequence

from byline.core.history import History
from byline.core.item import Item
from byline.retrieval.bm25 import bm25

__all__ = ["Retriever", "bm25"]

Retriever = Callable[[History, str], Sequence[Item]]
"""Ranks a whole history for a query, the best first."""
