"""What models put around an answer, and in place of one."""

import contextlib
import json
import re

_FLAGS = re.VERBOSE | re.IGNORECASE
_THOUGHT = re.compile(r"\A.*</think(?:ing)?>|^\s*<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE | re.MULTILINE)
_DECORATION = re.compile(r"^[ \t]*(?:```.*|#{1,6} |[-=*_]{3,}[ \t]*$)|<\|\w+\|>", re.MULTILINE)
# Stars in a word, as in "f**k", "s***" or "2**8", are the writer's own.
_BOLD = re.compile(r"([A-Za-z\d]\*{2,}(?=[A-Za-z\d])|\b[A-Za-z]\*{3,})|\*\*")

_ANSWER = r"(?:title|abstract|headline|paraphrase|question|topic|interest|draft|version|suggestion|option)s?"
_GLADLY = r"(?:sure(?:\ thing)?|certainly|of\ course|absolutely|okay|ok|alright|great)"
_PREAMBLE = re.compile(
    rf"""\s*(?:
        {_GLADLY}[!,.](?=[ \t]*\n|\s+(?:here|below)\b)
      | (?:here(?:['’]s|\ is|\ are|\ you\ go)|below\ (?:is|are)|based\ on\ (?:the|your|these))\b[^\n:]{{0,200}}:[ \t]*\n
      | (?:here(?:['’]s|\ is|\ are)|below\ (?:is|are))\b[^\n:.]{{0,120}}\b{_ANSWER}\b[^\n:.]{{0,120}}[:.!]
      | (?:{_GLADLY}[!,.]\ )?i(?:['’]d|\ would|['’]m|\ am)(?:\ be)?\ (?:happy|glad)\ to\ help[^\n.!:]*[.!:]
    )""",
    _FLAGS,
)
_REFUSAL = re.compile(
    r"""\W*(?:as\ an\ ai\b | word\ count\b | \d+\ words\W*$
      | (?:(?:i(?:['’]m|\ am)\ sorry|i\ apologi[sz]e),?\ (?:but\ )?)?
        i\ (?:cannot|can['’]t|am\ unable\ to|(?:do\ not|don['’]t)\ have|need)\ (?:help\ with|assist|provide|determine
          |generate|fulfil|(?:enough|more)\ (?:information|context)|the\ abstract)
      | would\ you\ like\ me\ to | let\ me\ know\ if\ you.*\b(?:revis|adjust|alternat|version)
    )""",
    _FLAGS,
)
_TALK = re.compile(
    rf"""\W*(?:{_GLADLY}(?:[!.]\s*$|[!,]\ (?:i\b|let\ me|how\ about))
      | (?:i|i['’](?:ll|ve)|let\ me|thanks?|please)\b.{{0,60}}
        \b(?:the|this|these|your|an?)\ {_ANSWER}\b(?!\ (?:of|whether))
      | (?:this|the\ above)\ (?:title|abstract|headline)
        \ (?:keeps|captures|follows|reflects|maintains|is\ (?:concise|written))
      | note:\ (?:i|the\ {_ANSWER})\b | let\ me\ know\ if | (?:i\ )?hope\ (?:this|that|these)\ helps?
      | feel\ free\ to | (?:do\ you\ want|would\ you\ like|shall\ i)\ (?:me|more|any|refine|add)\b
    )""",
    _FLAGS,
)
_SLOT = r"(?:interest|keyword|topic|style|tone|pattern|question|title|abstract|trait|item|option)s?"
_TEMPLATE = re.compile(
    rf"""\b{_SLOT}_?\d\b | ^\W*(?:research\ )?(?:{_SLOT}|string|text|n/a|none|null|unknown)\ ?\d*\W*$
      | [\[<{{]\s*(?:insert|your|add|enter|placeholder|(?:\w+[ _])?(?:name|{_SLOT}))\b[^\]>}}]{{0,60}}[\]>}}]
      | \{{\{{.*?\}}\}} | "\w+"\s*:\s*["\[{{] | ^\s*(?:\{{\s*(?:"|$)|\[\s*["{{])""",
    _FLAGS,
)


def without_thoughts(reply: str) -> str:
    """Handles a block that never closes, and one whose opening tag was in the prompt."""
    return _THOUGHT.sub("", reply)


def answer_in(reply: str, key: str = "") -> str:
    """The reply without thoughts, Markdown or a preamble. Of JSON, only the whole value of `key` is an answer."""
    text = _BOLD.sub(r"\1", _DECORATION.sub("", without_thoughts(reply)))
    while preamble := _PREAMBLE.match(text):
        text = text[preamble.end() :]
    return _unboxed(text, key) if re.match(r'\s*\{\s*"', text) else text.lstrip()


def is_noise(piece: str) -> bool:
    """Whether a line or sentence is a refusal, a template's blank, scraps of JSON, or wordless."""
    return bool(_REFUSAL.match(piece) or _TEMPLATE.search(piece)) or not re.search(r"\w", piece)


def is_talk(piece: str) -> bool:
    """Whether it speaks to the user. That is in place in a letter, and never in a title or an abstract."""
    return bool(_TALK.match(piece))


def _unboxed(text: str, key: str) -> str:
    with contextlib.suppress(ValueError, RecursionError, StopIteration, TypeError):
        fields = json.JSONDecoder(strict=False).raw_decode(text.lstrip())[0]
        value = next(value for name, value in fields.items() if len(fields) == 1 or (key and key in name.lower()))
        return "\n".join(value) if isinstance(value, list) else str(value)
    return ""
