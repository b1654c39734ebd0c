"""Somewhere to keep what was costly to work out about an item, such as its embedding."""

from typing import Protocol

from byline.core.item import Item


class Memo(Protocol):
    def recall(self, kind: str, item: Item) -> bytes | None: ...

    def remember(self, kind: str, item: Item, value: bytes) -> None: ...


class Forgetful:
    """Keeps nothing."""

    def recall(self, kind: str, item: Item) -> None:
        return None

    def remember(self, kind: str, item: Item, value: bytes) -> None:
        return None
