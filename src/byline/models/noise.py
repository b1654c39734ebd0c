"""What models put around an answer, and in place of one."""

import re

_THOUGHT = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
_DECORATION = re.compile(r"^[ \t]*(?:```.*|#{1,6} |[-=*_]{3,}[ \t]*$)|\*\*|<\|\w+\|>", re.MULTILINE)
_PREAMBLE = re.compile(
    r"""\s*(?:
        (?:sure|certainly|of\ course|absolutely|okay|ok|alright|great)(?:!|[,.](?=\s+(?:here|i)\b|[ \t]*\n))
      | (?:here(?:['’]s|\ is|\ are|\ you\ go)|below\ (?:is|are)|based\ on\ (?:the|your|these))\b
        (?:[^\n:]{0,200}:[ \t]*\n
          | [^\n:]{0,120}\b(?:title|abstract|question|topic|interest|draft|version|suggestion)s?\b[^\n:.]{0,120}
            (?::|[.!][ \t]*\n))
      | i(?:['’]d|\ would|['’]m|\ am)(?:\ be)?\ (?:happy|glad)\ to\ help[^\n.!:]*[.!:]
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_CHATTER = re.compile(
    r"""\W*(?:let\ me\ know\ if\ you(?:['’]d|\ would|\ need|\ want)\b.*\b(?:change|revis|adjust|option|alternat|version)
      | (?:i\ )?hope\ (?:this|that|these)\ helps? | would\ you\ like\ me\ to | feel\ free\ to\ (?:adjust|modify|ask)
      | as\ an\ ai\b | i(?:['’]m|\ am)\ sorry,\ but\ (?:i|as) | i\ (?:cannot|can['’]t)\ (?:help|assist|provide)
      | word\ count\b | \d+\ words\W*$
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SLOT = r"(?:interest|keyword|topic|style|tone|pattern|question|title|abstract|trait|item|option)s?"
_TEMPLATE = re.compile(
    rf"""\b{_SLOT}_?\d\b | ^\W*(?:research\ )?(?:{_SLOT}|string|text|n/a|none|null|unknown)\ ?\d*\W*$
      | [\[<{{]\s*(?:insert|your|add|enter|name\b|placeholder|(?:\w+[ _])?{_SLOT}\b)[^\]>}}]*[\]>}}]
      | \{{\{{.*?\}}\}} | "\w+"\s*:\s*["\[{{] | ^\s*(?:\{{\s*(?:"|$)|\[\s*["{{])""",
    re.VERBOSE | re.IGNORECASE,
)


def without_thoughts(reply: str) -> str:
    """Handles a block that never closes, and one whose opening tag was in the prompt."""
    return _THOUGHT.sub("", reply)


def answer_in(reply: str) -> str:
    """The reply without thoughts, Markdown or a preamble."""
    text = _DECORATION.sub("", without_thoughts(reply))
    while preamble := _PREAMBLE.match(text):
        text = text[preamble.end() :]
    return text.lstrip()


def is_noise(piece: str) -> bool:
    """Whether a line or sentence is talk to the user, a template's blank, scraps of JSON, or wordless."""
    return bool(_CHATTER.match(piece) or _TEMPLATE.search(piece)) or not re.search(r"\w", piece)
