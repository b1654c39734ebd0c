"""Choose among samples: by what they agree on, and by the authors' own habits."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from byline.core.team import shares
from byline.core.text import STOP_WORDS, length, overlap, terms, words
from byline.writing.expectation import chances
from byline.writing.lessons import leanings
from byline.writing.placeholders import has_placeholder
from byline.writing.prompt import Prompt

_SHORTEST_CUT = 4
_ALIKE = 0.75
_CLAUSE_END = re.compile(r"(?<=[:?]) | [-–—] ")
_OPENS_A_TAIL = frozenset(words("for in with using through via by from across under at during after based"))


def best_first(samples: Sequence[str], prompt: Prompt) -> list[str]:
    """By the word overlap that each can expect with what the authors would have written."""
    chance = chances(samples, prompt)
    usual_length = _usual_length(prompt) or statistics.fmean(len(words(sample)) for sample in samples)
    cuts = (cut for sample in samples for cut in _cuts(sample) if length(sample) > usual_length)

    def merit(candidate: str) -> tuple[bool, bool, float]:
        said = words(candidate)
        expected = sum(map(chance, sorted(set(said)))) / (len(said) + usual_length or 1)
        return not is_copy(candidate, prompt), not has_placeholder(candidate), expected

    return sorted(dict.fromkeys([*samples, *(cuts if _writes_titles(prompt) else ())]), key=merit, reverse=True)


def best_together(samples: Sequence[Sequence[str]], prompt: Prompt) -> list[str]:
    """The entries of several lists, a draft's worth at a time. Each brings its draft nearest to all the lists."""
    size, taught = prompt.task.output.entries, leanings(prompt.lessons)
    lists = [Counter(words(" ".join(sample))) for sample in samples if sample]
    left = {entry: Counter(words(entry)) for sample in samples for entry in sample}
    usual = statistics.fmean(sample.total() for sample in lists) if lists else 0
    chosen: list[str] = []
    said: Counter[str] = Counter()

    def merit(entry: str) -> tuple[bool, float]:
        both = said + left[entry]
        # The entries still to come are taken to be of the usual length, so that a long one gains nothing.
        to_come = usual * (size - 1 - len(chosen) % size) / size
        agreement = sum((both & sample).total() / (both.total() + to_come + sample.total()) for sample in lists)
        liking = sum(taught.get(word, 0) for word in left[entry]) / (len(left[entry]) or 1)
        return not has_placeholder(entry), agreement * (1 + liking)

    while left:
        best = max(left, key=merit)
        entry = left.pop(best)
        if best in distinct([*chosen, best]):
            chosen.append(best)
            said = said + entry if len(chosen) % size else Counter()
    return chosen


def is_copy(candidate: str, prompt: Prompt) -> bool:
    """A title may well be a phrase of its text. A rewording may not."""
    said, given = (f" {' '.join(words(text))} " for text in (candidate, prompt.inputs.subject))
    return said in given if prompt.task.examples.rewording else said == given


def distinct(candidates: Iterable[str]) -> list[str]:
    """Without those that only reword or shorten an earlier one."""
    kept: dict[frozenset[str], str] = {}
    for candidate in candidates:
        subject = frozenset(terms(candidate) or words(candidate))
        if all(overlap(subject, other) < _ALIKE and not subject <= other for other in kept):
            kept[subject] = candidate
    return list(kept.values())


def _cuts(title: str) -> Iterator[str]:
    """A model's titles run long. Either half of "This: That" may be better, and so may one that loses its tail."""
    for clause in dict.fromkeys([title, *_CLAUSE_END.split(title)]):
        said = clause.split()
        for end in range(_SHORTEST_CUT, len(said) + 1):
            cut = " ".join(said[:end]).rstrip(",:;")
            if (end == len(said) or _may_end_before(said, end)) and not cut[:1].islower() and _is_balanced(cut):
                yield cut


def _may_end_before(said: Sequence[str], end: int) -> bool:
    """Not after "Inspired", "How to Deal" or "for Dealing", which need what follows."""
    before, last, following = (word.lower() for word in said[end - 2 : end + 1])
    is_verb = last.endswith("ed") or before == "to" or (last.endswith("ing") and before in STOP_WORDS)
    return following in _OPENS_A_TAIL and last not in STOP_WORDS and not is_verb


def _is_balanced(text: str) -> bool:
    marks_pair_up = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "“”"))
    return marks_pair_up and text.count('"') % 2 == 0 and not re.search(r"(?:^|\s)['‘]", text)


def _writes_titles(prompt: Prompt) -> bool:
    return prompt.task.output.type == "line" and prompt.task.examples.answer == "title"


def _usual_length(prompt: Prompt) -> float:
    """Of their past work, drawn toward that of the drafts that they kept."""
    if prompt.task.output.type != "line":
        return 0
    if prompt.task.examples.rewording:
        return len(words(prompt.inputs.subject))  # Or a terse author would lose half of what they meant to say.
    known = [(0.5, len(words(lesson.final))) for lesson in prompt.lessons if lesson.final]
    for share, member in zip(shares(prompt.team), prompt.team, strict=True):
        habits = member.profile and (
            member.profile.habits.title if _writes_titles(prompt) else member.profile.habits.text
        )
        if habits and habits.count:
            known.append((share, habits.words))
    return sum(weight * usual for weight, usual in known) / sum(weight for weight, _ in known) if known else 0
