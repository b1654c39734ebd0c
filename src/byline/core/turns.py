"""Threads that want the same thing take turns, so that the first makes it and the rest find it made."""

import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary

_locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
_finding = threading.Lock()


def turn_at(*thing: Hashable) -> threading.Lock:
    with _finding:
        return _locks.setdefault(thing, threading.Lock())
