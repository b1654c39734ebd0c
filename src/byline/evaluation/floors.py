"""What each task scores with no model at all. A method that cannot beat this has shown nothing."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from byline.core.text import excerpt, terms
from byline.evaluation.cases import Case
from byline.profiling import count_habits
from byline.retrieval import bm25
from byline.writing import Task

_TITLE_WORDS = 10


def floor(task: Task, case: Case) -> str:
    history, inputs = case.team[0].history, case.inputs
    answers: dict[str, Callable[[], str]] = {
        "citation": lambda: _nearest_option(case, task.labels(inputs)),
        "category": lambda: _commonest_label(case, task.labels(inputs)),
        "rating": lambda: _commonest_label(case, task.labels(inputs)),
        "title": lambda: excerpt(inputs.abstract, _TITLE_WORDS),
        "interests": lambda: ", ".join(count_habits(history).phrases[:3]),
        "topics": lambda: next((item.title for item in bm25(history, inputs.subject)), ""),
    }
    return answers.get(task.name, lambda: inputs.subject)()


def _commonest_label(case: Case, labels: Sequence[str]) -> str:
    """A tie goes to the later label, which is the higher rating."""
    shares = count_habits(case.team[0].history).labels
    return max(reversed(labels), key=lambda label: shares.get(label, 0))


def _nearest_option(case: Case, labels: Sequence[str]) -> str:
    """By the cosine of its terms to the title's, plus that to the history's."""
    title = Counter(terms(case.inputs.title))
    history = Counter(term for own in case.team[0].history.terms for term in own)
    options = (Counter(terms(option)) for option in case.inputs.options)
    nearness = [_cosine(option, title) + _cosine(option, history) for option in options]
    return labels[nearness.index(max(nearness))]


def _cosine(first: Counter[str], second: Counter[str]) -> float:
    norms = math.hypot(*first.values()) * math.hypot(*second.values())
    return sum(count * second[term] for term, count in first.items()) / (norms or 1)
