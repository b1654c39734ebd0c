"""What models put around an answer, and in place of one."""

import re

_THOUGHT = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
_DECORATION = re.compile(r"^[ \t]*(?:```.*|#{1,6} |[-=*_]{3,}[ \t]*$)|\*\*|<\|\w+\|>", re.MULTILINE)
_ONE_JSON_FIELD = re.compile(r'\s*\{\s*"\w+"\s*:\s*"([^"\\]+)"\s*\}\s*')
_ANSWER = r"(?:title|abstract|question|topic|interest|draft|version|suggestion)s?"
_PREAMBLE = re.compile(
    rf"""\s*(?:
        (?:sure|certainly|of\ course|absolutely|okay|ok|alright|great)(?:!|[,.](?=\s+(?:here|i)\b|[ \t]*\n))
      | (?:here(?:['’]s|\ is|\ are|\ you\ go)|below\ (?:is|are)|based\ on\ (?:the|your|these))\b
        (?:[^\n:]{{0,200}}:[ \t]*\n | [^\n:]{{0,120}}\b{_ANSWER}\b[^\n:.]{{0,120}}(?::|[.!][ \t]*\n))
      | (?:a|an|the|one|my)\ (?:\w+\ ){{0,3}}{_ANSWER}\b[^\n:.]{{0,60}}\b(?:is|be)(?::|(?=\ ["“]))
      | i(?:['’]d|\ would|['’]m|\ am)(?:\ be)?\ (?:happy|glad)\ to\ help[^\n.!:]*[.!:]
      | i\ can\ (?:do\ (?:that|this)|help\ (?:you\ )?with\ (?:that|this))[.!:]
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
    """The reply without thoughts, Markdown, a JSON wrapper or a preamble."""
    text = _DECORATION.sub("", without_thoughts(reply))
    if boxed := _ONE_JSON_FIELD.fullmatch(text):
        text = boxed[1]
    while preamble := _PREAMBLE.match(text):
        text = text[preamble.end() :]
    return text.lstrip()


def is_noise(piece: str) -> bool:
    """Whether a line or sentence is talk to the user, a template's blank, scraps of JSON, or wordless."""
    return bool(_CHATTER.match(piece) or _TEMPLATE.search(piece)) or not re.search(r"\w", piece)
