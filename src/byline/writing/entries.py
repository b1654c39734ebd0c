"""The titles, phrases or questions in a reply, without what the model put around them."""

import re

from byline.core.text import length
from byline.models import Choice
from byline.models.noise import answer_in, is_noise
from byline.writing.task import Output

_MARKER = re.compile(r"^\s*(?:[-*•]\s+|(?:\(|R?Q|(?:Research )?Question )?\d\d?[.):](?:\s+|$))", re.IGNORECASE)
_WRAPPED = re.compile(r"""(["“'‘*_`])(.+)["”'’*_`]\.?""")
_LONGEST_PHRASE = 8


def entries(choice: Choice, output: Output) -> list[str]:
    lines = without_label(choice.text, output.label).split("\n")
    if choice.cut_off:
        lines[-1] = lines[-1].rpartition(",")[0] if output.type == "phrases" else ""
    lines = [line for line in lines if line.strip() and not line.rstrip().endswith(":")]
    if output.type == "phrases":
        lines = [phrase for line in lines for phrase in _phrases(line)]
    found = [_bare(line, output) for line in lines if not is_noise(line)]
    found = [entry for entry in found if not is_noise(entry)]
    if output.type == "questions":
        return [question[0] for entry in found if (question := re.match(r".+[?？]", entry))]
    if output.type == "phrases":
        return [entry for entry in found if length(entry) <= _LONGEST_PHRASE]
    return found[:1]


def without_label(reply: str, label: str) -> str:
    """A model may echo the label that it was started with, or one of its own, before or after a preamble."""
    text = answer_in(reply)
    if noun := re.search(r"([A-Za-z]+?)s?:", label):
        echo = re.compile(
            rf"(?:(?:the|suggested|proposed|possible|new|paper|research) ){{0,3}}{noun[1]}s?[ \t]*(?::|\n)",
            re.IGNORECASE,
        )
        while found := echo.match(text):
            text = answer_in(text[found.end() :])
    return text


def _phrases(line: str) -> list[str]:
    """A line that is an entry of a list may go on to explain it."""
    listing = re.split(r": | [-–—] ", _MARKER.sub("", line))[0] if _MARKER.match(line) else line
    first_sentence = re.split(r"(?<=[a-z)])\. ", listing.strip().strip("[]"))[0]
    return re.split(r"[,;，]\s*(?:and )?", first_sentence)


def _bare(line: str, output: Output) -> str:
    text = without_label(_MARKER.sub("", line), output.label).strip()
    wrapped = _WRAPPED.fullmatch(text)
    if wrapped and not re.search('["“”]', wrapped[2]):
        text = wrapped[2]
    return " ".join(re.sub(r"(?<=[^.A-Z])\.$", "", text).split())
