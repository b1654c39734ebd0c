"""Long drafts, taken a checked sentence at a time, so that they can be shown as they are written."""

import re
from collections.abc import Iterator

from byline.core.draft import Draft
from byline.core.text import length, sentences, words
from byline.models import Choice
from byline.models.noise import is_noise, is_talk
from byline.writing.checks import Checks
from byline.writing.entries import without_label
from byline.writing.facts import Fact, facts_in, restored
from byline.writing.prompt import Prompt

_ENDED = re.compile(r"""[.!?。！？]["”’)]*\s*$""")
_ASKS_TO_OMIT = re.compile(
    r"\b(?:omit|leave out|skip|remove)\b|(?:not|n['’]t|never) (?:mention|include|report|give)"
    r"|\b(?:no|avoid|without) (?:\w+ )?(?:numbers|figures|results)",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\s*(?:title|keywords?|authors?)\s*:", re.IGNORECASE)
_MOST_FOR_FACTS = 0.75  # Of the word limit. Notes that need more than this cannot all be kept.


class Editor:
    """Keeps the sentences that pass the checks and fit the word limit, with room left for the notes' facts."""

    def __init__(self, prompt: Prompt, checks: Checks) -> None:
        self._prompt = prompt
        self._checks = checks
        self._limit = prompt.inputs.words or float("inf")
        self._facts = facts_in(prompt.inputs.text) if "facts" in checks.declared else []
        room = _MOST_FOR_FACTS * (prompt.inputs.words or prompt.max_tokens / 2)
        may_restore = not _ASKS_TO_OMIT.search(prompt.inputs.instruction)
        statements = [fact for fact in self._facts if not fact.is_table_row]
        self._owed = statements if may_restore and _words_of(statements) <= room else []

    def so_far(self, choice: Choice) -> tuple[list[str], bool]:
        """The sentences that can be shown, and whether there is room for more."""
        kept: list[str] = []
        for sentence in self._sentences(choice):
            longer = "".join([*kept, sentence])
            if length(longer) + _words_of([fact for fact in self._owed if not fact.is_in(longer)]) > self._limit:
                if kept:
                    return kept, False
            else:
                kept.append(sentence)
        return kept, True

    def finish(self, choice: Choice) -> Draft:
        kept, _ = self.so_far(choice)
        if not kept and self._owed and any(self._sentences(choice)):
            kept = [f"{self._owed[0].as_sentence} "]  # The facts leave no room for any sentence of the model's.
        notices = []
        for fact in self._facts if kept else ():
            if fact.is_in("".join(kept)):
                continue
            if fact in self._owed:
                kept = restored(fact, kept, self._facts)
                notices.append(f"The model lost part of this note, so it stands in your own words: {fact.statement}")
            else:
                notices.append(f"The draft leaves out part of this note: {fact.statement}")
        return Draft("".join(kept).rstrip(), notices=tuple(notices))

    def _sentences(self, choice: Choice) -> Iterator[str]:
        label = self._prompt.task.output.label
        text = without_label(choice.text, label)
        if label:
            text = re.sub(r"(?<![.!?:\n])\n(?=[a-z(])", " ", text)  # A line that was only wrapped.
            lines = (line for line in text.splitlines() if not _FRONT_MATTER.match(line))
            text = "\n".join(lines)
        found = sentences(text)
        if choice.cut_off and found and not (_ENDED.search(found[-1]) and not re.search(r"\d\.$", found[-1])):
            found.pop()
        said = {tuple(words(self._prompt.inputs.title))}
        for sentence in found:
            if is_noise(sentence) or (label and is_talk(sentence)) or (key := tuple(words(sentence))) in said:
                continue
            said.add(key)
            if passed := self._checks.passed(sentence):
                # What has a label is one paragraph.
                yield f"{passed.strip()} " if label else passed


def _words_of(facts: list[Fact]) -> int:
    return sum(length(fact.statement) for fact in facts)
