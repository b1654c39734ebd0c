"""Sent mail. A message is its sender's, and what it quotes is its context."""

import contextlib
import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import parseaddr

from byline.core import names
from byline.core.errors import InputError
from byline.core.item import MAIL, Author, Item
from byline.sources.dates import date_in
from byline.sources.file import File, Record, attempt

_ATTRIBUTION = re.compile(
    r"^(?:On|Am|Le|El|Il|Op|Em)\s.{0,200}(?:\n.{0,200})?"
    r"\b(?:wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu)\b"
    r".{0,100}:[ \t]*$|^.{0,200}(?:<\S+@\S+> (?:wrote|writes)|写道)[:：][ \t]*$",
    re.MULTILINE,
)
_COPY_FOLLOWS = re.compile(
    r"^[ \t]*(?:-{2,} ?(?:Original Message|Forwarded|Ursprüngliche Nachricht|Message d'origine).*"
    r"|Begin forwarded message:"
    r"|(?:_{10,}\s+)?(?=(?:From|Von|De) ?: .+\n+(?:Sent|Date|To|Gesendet|Envoyé) ?: ))",
    re.MULTILINE | re.IGNORECASE,
)
_HEADER = re.compile(
    r"^(?:From|Sent|Date|To|Cc|Subject|Von|Gesendet|An|Betreff|De|Envoyé|Objet) ?: .*\n?", re.MULTILINE
)
_SIGNATURE = re.compile(r"^(?:--|Sent from my .{1,40}|Get Outlook for .{1,80})[ \t]*$", re.MULTILINE)
_FAREWELL = re.compile(
    r"(?:(?:all the |best|kind|warm|many|with)\s*)*(?:regards|wishes|best|thanks|thank you|cheers|sincerely|yours)"
    r"(?: \w+)?[,.!]?",
    re.IGNORECASE,
)
_SIGNATURE_LINES = 8


def read_mbox(file: File) -> Iterator[Record]:
    with contextlib.closing(mailbox.mbox(file.path, create=False)) as box:
        for key in box.iterkeys():
            yield attempt(
                f"{file.name}, message {int(key) + 1}", _item, re.sub(rb"(?m)^>(?=From )", b"", box.get_bytes(key))
            )


def read_eml(file: File) -> Iterator[Record]:
    yield attempt(file.name, _item, file.path.read_bytes().removeprefix(b"\xef\xbb\xbf"))


def _item(raw: bytes) -> Item:
    try:
        message = email.message_from_bytes(raw, policy=email.policy.default)
        sender, subject, date, id = (_header(message, name) for name in ("From", "Subject", "Date", "Message-ID"))
        own, quoted = _parted(_body(message))
    except (LookupError, ValueError, AttributeError, TypeError) as error:
        raise InputError(f"it cannot be read as a message ({error})") from error
    name, address = parseaddr(sender)
    name = names.natural(name)
    if not (text := _unsigned(own, name)):
        raise InputError("it has no words of the sender's own")
    return Item(
        id=id.strip("<> "),
        kind=MAIL,
        title=subject,
        text=text,
        context=quoted,
        date=date_in(date),
        authors=[Author(name or address, f"mailto:{address.lower()}")] if address else (),
    )


def _header(message: EmailMessage, name: str) -> str:
    return str(message.get(name, ""))


def _body(message: EmailMessage) -> str:
    from markdownify import markdownify

    if not (part := message.get_body(("plain", "html"))):
        return ""
    payload = part.get_payload(decode=True)
    assert isinstance(payload, bytes)
    text = payload.decode(part.get_content_charset("utf-8"), "replace").replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        unmarked = ["a", "b", "strong", "i", "em", "img", "hr", "title"]
        return markdownify(text, strip=unmarked, escape_asterisks=False, escape_underscores=False)
    return text


def _parted(body: str) -> tuple[str, str]:
    """What the sender wrote, above, below or between the quotations, and what they quoted."""
    own, *copied = _COPY_FOLLOWS.split(body, maxsplit=1)
    if (attribution := _ATTRIBUTION.search(own)) and not own[attribution.end() :].lstrip().startswith(">"):
        own, copied = own[: attribution.start()], [own[attribution.end() :], *copied]
    lines = _ATTRIBUTION.sub("", own).splitlines()
    quoted = "\n".join([*(line for line in lines if line.lstrip().startswith(">")), *copied])
    context = _HEADER.sub("", re.sub(r"(?m)^[ \t]*(?:> ?)+", "", quoted))
    return "\n".join(line for line in lines if not line.lstrip().startswith(">")), context.strip()


def _unsigned(text: str, sender: str) -> str:
    """A farewell is part of someone's voice. The name, rank and number under it are not."""
    lines = [line.rstrip() for line in _SIGNATURE.split(text, maxsplit=1)[0].strip().splitlines()]
    for number in range(max(len(lines) - _SIGNATURE_LINES, 1), len(lines)):
        below = [line.strip() for line in lines[number:] if line.strip()]
        is_block = all(len(line.split()) < 12 and not re.search(r"[a-z]{3}[.?!]$|^P\.?S\b", line) for line in below)
        is_signed = below[0] == sender or _FAREWELL.fullmatch(lines[number - 1].strip())
        if is_block and is_signed:
            lines = lines[:number]
            break
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
