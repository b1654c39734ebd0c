"""The checks that a task declares, as they apply to one line or sentence of a draft."""

from functools import cached_property

from byline.core.text import overlap, sentences, terms, words
from byline.writing.figures import Given
from byline.writing.prompt import Prompt

_SAME_TITLE = 0.85
_SHORTEST_SENTENCE = 5  # Anyone may say "Thank you" twice.


class Checks:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt
        self.declared = prompt.task.checks if prompt.method.checks else ()
        self._given = Given(prompt.inputs.everything)

    def passed(self, piece: str) -> str | None:
        """The piece as it may be shown, or None if it may not."""
        if "novelty" in self.declared and self._repeats(piece):
            return None
        return self._given.masked(piece) if "figures" in self.declared else piece

    def _repeats(self, piece: str) -> bool:
        said = words(piece)
        plain = " ".join(said)
        is_prose = self._prompt.task.output.type == "prose"
        if is_prose and (len(said) < _SHORTEST_SENTENCE or plain in self._input):
            return False
        if any(plain in member.history.sentences for member in self._prompt.team):
            return True
        subject = frozenset(terms(piece))
        return any(overlap(subject, old) >= _SAME_TITLE for old in self._near_at_hand)

    @cached_property
    def _input(self) -> str:
        return " ".join(words(self._prompt.inputs.everything))

    @cached_property
    def _near_at_hand(self) -> set[frozenset[str]]:
        """What a model may repeat with a word changed: past titles, references, and the examples' sentences."""
        prompt = self._prompt
        lines = [item.title for member in prompt.team for item in member.history.items]
        lines += [sentence for item in prompt.examples for sentence in sentences(item.text)]
        return {frozenset(terms(line)) for line in (*lines, *prompt.inputs.references) if line}
