"""Which label the authors' own histories lean to. The weights were fitted on the `tune` half of the users."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from byline.core.history import History
from byline.core.team import shares
from byline.retrieval.likeness import likeness, likeness_to_items
from byline.writing.inputs import Inputs
from byline.writing.prompt import Prompt

_FADING = 0.93  # What an item counts for, beside the next newer one.
_NEARNESS = 20
_LIKE_THE_TITLE, _LIKE_RELATED_WORK = 5.7, 35


def leaning(prompt: Prompt, labels: Sequence[str]) -> dict[str, float]:
    """Shares that add up to at most 1."""
    total: dict[str, float] = dict.fromkeys(labels, 0)
    for share, member in zip(shares(prompt.team), prompt.team, strict=True):
        if member.profile and member.history:
            if prompt.task.output.numbered:
                weights: Mapping[str, float] = dict(zip(labels, _options(prompt.inputs, member.history), strict=True))
            else:
                weights = _past_labels(prompt.inputs, member.history)
            whole = sum(weights.get(label, 0) for label in labels) or 1
            total = {label: total[label] + share * weights.get(label, 0) / whole for label in labels}
    return total


def _past_labels(inputs: Inputs, history: History) -> Mapping[str, float]:
    """Each labelled item votes, the more for being recent, and for being like the input."""
    weights: dict[str, float] = defaultdict(float)
    nearness = likeness_to_items(f"{inputs.title} {inputs.abstract} {inputs.text}", history)
    labelled = [(item.label, alike) for item, alike in zip(history.items, nearness, strict=True) if item.label]
    for age, (label, alike) in enumerate(reversed(labelled)):
        weights[label] += _FADING**age * (1 + _NEARNESS * alike)
    return weights


def _options(inputs: Inputs, history: History) -> list[float]:
    """An option is likely if it is like the title, and like those of the author's items that are like the title."""
    related = likeness_to_items(inputs.title, history)

    def weight(option: str) -> float:
        through = sum(a * b for a, b in zip(related, likeness_to_items(option, history), strict=True)) / (
            sum(related) or 1
        )
        return math.exp(_LIKE_THE_TITLE * likeness(option, inputs.title, history) + _LIKE_RELATED_WORK * through)

    return [weight(option) for option in inputs.options]
