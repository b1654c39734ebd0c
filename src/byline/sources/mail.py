"""Sent mail. A message is its sender's, and what it quotes is its context."""

import contextlib
import email
import email.policy
import itertools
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
    r"^(?:On|Le|El|Il|Em)\s.{0,200}(?:\n.{0,200})?\b(?:wrote|a écrit ?|escribió|ha scritto|escreveu):[ \t]*$"
    r"|^(?:Am|Op) .{0,40}\d.{0,200}(?:\n.{0,200})?\b(?:schrieb|schreef)\b.{0,200}:[ \t]*$"
    r"|^.{0,200}(?:<\S+@\S+> (?:wrote|writes)|写道)[:：][ \t]*$",
    re.MULTILINE,
)
_FROM = r"\*?(?:From|Von|De|Da|Van|发件人) ?[:：]"
_OTHER_HEADER = (
    r"\*?(?:Sent|Date|To|Cc|Subject|Gesendet|An|Betreff|Envoyé|À|Objet|Enviado(?: el)?|Para|Asunto|Inviato|Verzonden"
    r"|发送时间|收件人|主题) ?[:：]"
)
_COPY_FOLLOWS = re.compile(
    r"^[ \t]*(?:-{2,} ?(?:Original Message|Forwarded|Ursprüngliche Nachricht|Message d'origine).*"
    rf"|Begin forwarded message:|(?:[_-]{{10,}}\s+)?(?={_FROM}.+\n+{_OTHER_HEADER}))",
    re.MULTILINE | re.IGNORECASE,
)
_HEADER = re.compile(rf"^(?:{_FROM}|{_OTHER_HEADER}).*\n?", re.MULTILINE)
_SIGNATURE = re.compile(r"^(?:--|Sent from my .{1,40}|Get Outlook for .{1,80})[ \t]*$", re.MULTILINE)
_FAREWELL = re.compile(
    r"(?:(?:all the |best|kind|warm|many|with)\s*){0,3}(?:regards|wishes|best|thanks|thank you|cheers|sincerely|yours)"
    r"(?: \w+)?[,.!]?",
    re.IGNORECASE,
)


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
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    if not (part := message.get_body(("plain", "html"))):
        return ""
    payload = part.get_payload(decode=True)
    assert isinstance(payload, bytes)
    text = payload.decode(part.get_content_charset("utf-8"), "replace").replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        unmarked = ["a", "b", "strong", "i", "em", "img", "hr", "title"]
        page = BeautifulSoup(text, "html.parser")
        for signature in page.select(".gmail_signature, .moz-signature, #Signature"):
            signature.decompose()
        return MarkdownConverter(strip=unmarked, escape_asterisks=False, escape_underscores=False).convert_soup(page)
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
    filled = [number for number, line in enumerate(lines) if line]
    for before, number in itertools.pairwise(filled):
        signed = re.split(r"\s*[|,–—]\s*", lines[number].strip().lstrip("- "))[0]
        is_short_name = (
            signed.istitle() and len(signed.split()) < 4 and (number == filled[-1] or sender.startswith(signed))
        )
        is_whole_name = " " in sender and signed.replace(".", "") == sender.replace(".", "")
        if is_whole_name or (is_short_name and _FAREWELL.fullmatch(lines[before].strip())):
            lines = [*lines[:number], *(line for line in lines[number:] if re.match(r"P\.?S\b", line))]
            break
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
