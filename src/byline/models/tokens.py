"""Token counts for a model whose tokenizer is out of reach."""

import re
from collections.abc import Sequence

from byline.core.draft import Message

# Small vocabularies spell out acronyms and rare words in short pieces, and digits one by one.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[^ ]| (?=[^A-Za-z])")
_MESSAGE_TOKENS = 6
_TEMPLATE_TOKENS = 32


def estimate_text(text: str) -> int:
    """On the safe side: beyond ASCII, a tokenizer may spend a token on each byte."""
    return len(_PIECE.findall(text)) + len(text.encode()) - len(text)


def estimate(messages: Sequence[Message]) -> int:
    return _TEMPLATE_TOKENS + sum(_MESSAGE_TOKENS + estimate_text(message["content"]) for message in messages)
