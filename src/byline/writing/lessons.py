"""What feedback on earlier drafts says about the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from byline.core.feedback import SavedDraft
from byline.core.text import excerpt, overlap, terms, words
from byline.writing.inputs import Inputs

_INPUT_WORDS = 45
_ENTRIES_SHOWN = 4
_SAME = 0.9


@dataclass(frozen=True, slots=True)
class Lesson:
    """A request, the draft that it got, and what the authors kept of it. Of a rejected draft they kept nothing."""

    inputs: Inputs
    draft: str
    final: str = ""

    @classmethod
    def of(cls, saved: SavedDraft) -> "Lesson":
        return cls(Inputs(**saved.inputs), saved.text, saved.final)

    @property
    def short_inputs(self) -> Inputs:
        def shortened(value: Any) -> Any:
            return excerpt(value, _INPUT_WORDS) if isinstance(value, str) else value[:_ENTRIES_SHOWN]

        return Inputs(**{name: shortened(getattr(self.inputs, name)) for name in self.inputs.given})


def is_rejected(text: str, lessons: Sequence[Lesson]) -> bool:
    """What was turned down, or edited away, is not offered again."""
    said = frozenset(words(text))
    return any(
        overlap(said, frozenset(words(lesson.draft))) >= _SAME
        if not lesson.final
        else text == lesson.draft != lesson.final
        for lesson in lessons
    )


def leanings(lessons: Sequence[Lesson]) -> dict[str, float]:
    """From -1 to 1 for each word that the authors struck out or wrote in, apart from the subject of the day."""
    net: Counter[str] = Counter()
    for lesson in lessons:
        drafted, kept = set(words(lesson.draft)), set(words(lesson.final))
        subject = set(terms(lesson.inputs.subject))
        net.update(word for word in kept - drafted if subject.isdisjoint(terms(word)))
        net.subtract(word for word in drafted - kept if subject.isdisjoint(terms(word)))
    return {word: count / (abs(count) + 1) for word, count in net.items()}
