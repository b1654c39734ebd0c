"""The titles, phrases or questions in a reply, without what the model put around them."""

import re

from byline.core.text import length
from byline.models import Choice
from byline.models.noise import answer_in, is_noise, is_talk
from byline.writing.task import Output

_MARKER = re.compile(
    r"^\s*(?:[-*•]\s+|(?:\(|R?Q|(?:(?:Research )?Question|Option|Title|Topic) )?\d\d?[.):](?:\s+|$))", re.IGNORECASE
)
_WRAPPED = re.compile(r"""["“]([^"“”]+)["”]\.?(?:\s+[-–—(].*)?|['‘*_`]([^‘*_`]+)['’*_`]\.?""")
_WORD_COUNT = re.compile(r"\s*\(\d+ words\)$")
_TWO_PHRASES = re.compile(r"\S \S+ and \S+ \S")
_ASIDE = re.compile(r"(?<=\w) \([^()]*(?:\)|$)|, (?:specifically|particularly|especially|which|with)\b[^,;]*")
_LONGEST_PHRASE = 8


def entries(choice: Choice, output: Output) -> list[str]:
    lines = without_label(choice.text, output.label).split("\n")
    if choice.cut_off:
        lines[-1] = lines[-1].rpartition(",")[0] if output.type == "phrases" else ""
    lines = [_without_lead_in(line, output.label) for line in lines if not line.rstrip().endswith(":")]
    lines = [line for line in lines if not (is_noise(line) or is_talk(line))]
    if output.type == "phrases":
        lines = [phrase for line in lines for phrase in _phrases(line)]
    found = [entry for line in lines if not is_noise(entry := _bare(line, output))]
    if output.type == "questions":
        return [question[0] for entry in found if (question := re.match(r".+[?？]", entry))]
    if output.type == "phrases":
        return [entry for entry in found if length(entry) <= _LONGEST_PHRASE]
    return found[:1]


def without_label(reply: str, label: str) -> str:
    """What follows the label, which a model may echo, or write after some talk or a heading of its own."""
    noun = _noun(label)
    text = answer_in(reply, noun)
    echo = re.compile(
        rf"^(?:(?:the|suggested|proposed|possible|new|paper|research) ){{0,3}}{noun}s?[ \t]*(?::|\n)",
        re.IGNORECASE | re.MULTILINE,
    )
    if noun and (found := echo.search(text)):
        while found:
            text = answer_in(text[found.end() :], noun)
            found = echo.match(text)
    return text


def _noun(label: str) -> str:
    """Of "Research questions:", it is "question"."""
    return found[1].lower() if (found := re.search(r"([A-Za-z]+?)s?:", label)) else ""


def _without_lead_in(line: str, label: str) -> str:
    """As in 'A good title would be "…"', or "Her main interests are …"."""
    opening = rf"(?:based on|the|an?|one|my|his|her|their|i)\b[^:\"“]{{0,80}}?\b{_noun(label)}s?\b[^:\"“]{{0,50}}?"
    ending = r"\b(?:are|include)\b:?" if label.endswith("s:") else r"(?:\b(?:is|be):|(?= [\"“][^\"“]+[\"”]\.?$))"
    return re.sub(rf"^\s*{opening}{ending}\s*", "", line, flags=re.IGNORECASE) if "?" not in line else line


def _phrases(line: str) -> list[str]:
    """A line that is an entry of a list may go on to explain it."""
    line = re.sub(r"^\s*[IVX]{1,3}\. ", "- ", re.sub('["“”]', "", line))
    listing = re.split(r": | [-–—] ", _MARKER.sub("", line))[0] if _MARKER.match(line) else line
    first_sentence = re.split(r"(?<=[a-z)])\. ", listing.strip().strip("[]"))[0]
    # "Machine translation and text generation" is two phrases, and "vision and language" one.
    parts = re.split(r"[,;，]\s*(?:and )?", _ASIDE.sub("", first_sentence))
    return [phrase for part in parts for phrase in (part.split(" and ") if _TWO_PHRASES.search(part) else [part])]


def _bare(line: str, output: Output) -> str:
    text = _WORD_COUNT.sub("", without_label(_MARKER.sub("", line), output.label).strip())
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2]
    return " ".join(re.sub(r"(?<=[^.A-Z])\.$", "", text).split())
