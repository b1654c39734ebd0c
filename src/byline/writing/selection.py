"""Choose among samples: by what they agree on, and by the authors' own habits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from byline.core.history import History, once_per_history
from byline.core.team import shares
from byline.core.text import length, overlap, terms, words
from byline.writing.placeholders import has_placeholder
from byline.writing.prompt import Prompt

_HABIT_WEIGHT = 0.35
_BORROWED = 0.5
_PRIOR_ITEMS = 2
_SHORTEST_CLAUSE = 5
_ALIKE = 0.75


def best_first(candidates: Sequence[str], prompt: Prompt) -> list[str]:
    """By the word overlap that each can expect with what the authors would have written."""
    votes = Counter(word for candidate in candidates for word in set(words(candidate)))
    carried = _carried_words(prompt)
    given = set(terms(prompt.inputs.everything))
    usual_length = _usual_length(prompt) or votes.total() / len(candidates)

    def chance(word: str) -> float:
        # A subject that is not in the input was most likely borrowed from an example.
        is_borrowed = bool(prompt.task.needs_one_of) and not given.issuperset(terms(word))
        agreement = votes[word] / len(candidates) * (_BORROWED if is_borrowed else 1)
        return (1 - _HABIT_WEIGHT) * agreement + _HABIT_WEIGHT * carried.get(word, 0)

    def merit(candidate: str) -> tuple[bool, float]:
        said = words(candidate)
        return not has_placeholder(candidate), sum(map(chance, sorted(set(said)))) / (len(said) + usual_length)

    return sorted(dict.fromkeys([*candidates, *_clauses(candidates, prompt)]), key=merit, reverse=True)


def distinct(candidates: Iterable[str]) -> list[str]:
    """Without those that only reword or shorten an earlier one."""
    kept: dict[frozenset[str], str] = {}
    for candidate in candidates:
        subject = frozenset(terms(candidate) or words(candidate))
        if all(overlap(subject, other) < _ALIKE and not subject <= other for other in kept):
            kept[subject] = candidate
    return list(kept.values())


def _clauses(candidates: Sequence[str], prompt: Prompt) -> list[str]:
    """Either half of "This: That" may be the better title."""
    if not _writes_titles(prompt):
        return []
    halves = (half for candidate in candidates if ": " in candidate for half in candidate.split(": ", 1))
    return [half for half in halves if length(half) >= _SHORTEST_CLAUSE and half[0].isupper()]


def _writes_titles(prompt: Prompt) -> bool:
    return prompt.task.output.type == "line" and prompt.task.examples.answer == "title"


def _usual_length(prompt: Prompt) -> float:
    known = [
        (share, member.profile.habits.title.words)
        for share, member in zip(shares(prompt.team), prompt.team, strict=True)
        if member.profile and member.profile.habits.title.count and _writes_titles(prompt)
    ]
    return sum(share * usual for share, usual in known) / sum(share for share, _ in known) if known else 0


def _carried_words(prompt: Prompt) -> dict[str, float]:
    """For each word of the input, how readily these authors carry it from a text into its title."""
    chances: dict[str, float] = defaultdict(float)
    given = Counter(words(prompt.inputs.subject))
    for share, member in zip(shares(prompt.team), prompt.team, strict=True):
        if member.profile and _writes_titles(prompt):
            in_texts, in_both = _carrying(member.history)
            for word, count in given.items():
                prior = min(0.15 * count, 0.6)
                chances[word] += share * (in_both[word] + _PRIOR_ITEMS * prior) / (in_texts[word] + _PRIOR_ITEMS)
    return chances


@once_per_history
def _carrying(history: History) -> tuple[Counter[str], Counter[str]]:
    in_texts: Counter[str] = Counter()
    in_both: Counter[str] = Counter()
    for item in history.items:
        if item.title:
            text = set(words(item.text))
            in_texts.update(text)
            in_both.update(text.intersection(words(item.title)))
    return in_texts, in_both
