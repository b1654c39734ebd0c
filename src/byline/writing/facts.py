"""The facts in an author's notes, which a draft has to keep."""

import re
from dataclasses import dataclass

from byline.core.text import sentences, terms, words
from byline.writing.figures import figures
from byline.writing.placeholders import Given, has_placeholder

_BULLET = re.compile(r"^\s*(?:[-*•–]|\d\d?[.)]|#+)\s+")
_NAME = re.compile(r"\b(?:\w*[a-z][A-Z]\w*|[A-Z][A-Z\d][\w-]*)")
_RETELLING = 0.4  # The share of a statement's terms that a retelling has.
_REMINDER = re.compile(
    r"\s*%|\W*(?:todo|fixme|nb|ps|note to self|remember|ask|check)\b"
    r"|.*\b(?:deadline|venue|submit|(?:do not|don't) (?:share|mention|include))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Fact:
    """A statement of the author's that holds a figure, or a name such as "BLEU" or "FrostNet"."""

    statement: str

    def is_in(self, draft: str) -> bool:
        given, said = Given(draft), "".join(words(draft))
        initials = "".join(word[0] for word in words(draft))
        has_figures = all(given.has(figure) for figure in figures(self.statement) if figure.is_claim)
        names = ("".join(terms(name)) for name in _NAME.findall(self.statement))
        return has_figures and all(name in said or name in initials for name in names)

    @property
    def is_table_row(self) -> bool:
        return bool(re.search(r"[|\t]|&.*\\\\$|\d,\S+,\d+\.|\S {3,}\d", self.statement))

    @property
    def as_sentence(self) -> str:
        opening = self.statement.split()[0]
        text = self.statement[0].upper() + self.statement[1:] if opening.islower() else self.statement
        return text if text[-1] in ".!?。" else f"{text.rstrip(',;:')}."


def facts_in(notes: str) -> list[Fact]:
    # A line that was only wrapped goes on in lower case, or after a word that ends no statement.
    unwrapped = re.sub(r"(?<=[^\n]{60})(?<![.!?:])\n(?=[a-z(]|\d+(?![.)] ))", " ", notes)
    statements = (_BULLET.sub("", sentence).strip() for sentence in sentences(unwrapped))
    return [
        Fact(statement)
        for statement in dict.fromkeys(statements)
        if not _REMINDER.match(statement)
        and not statement.endswith(":")
        and (any(figure.is_claim for figure in figures(statement)) or _NAME.search(statement))
    ]


def restored(fact: Fact, draft: list[str], facts: list[Fact]) -> list[str]:
    """The author's statement takes the place of a sentence that only half tells it, or else follows the last fact."""
    own = f"{fact.as_sentence} "
    subject = frozenset(terms(fact.statement))
    likeness, nearest = max((len(subject.intersection(terms(line))), place) for place, line in enumerate(draft))
    swapped = [*draft[:nearest], own, *draft[nearest + 1 :]]
    loses_another = any(other.is_in("".join(draft)) and not other.is_in("".join(swapped)) for other in facts)
    if likeness >= _RETELLING * len(subject) and not loses_another and not has_placeholder(draft[nearest]):
        return swapped
    earlier = facts[: facts.index(fact)]
    last = max(
        (place for place, line in enumerate(draft) if any(told.is_in(line) for told in earlier)), default=nearest
    )
    return [*draft[: last + 1], own, *draft[last + 1 :]]
