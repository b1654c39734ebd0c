"""How much can go into a prompt."""

import bisect
from collections.abc import Callable


def most_that_fit(available: int, fits: Callable[[int], bool]) -> int:
    """The greatest count up to `available` that fits, or -1 if not even none does."""
    if fits(available):
        return available
    return bisect.bisect_left(range(available), True, key=lambda count: not fits(count)) - 1
