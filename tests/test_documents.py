import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from byline import InputError

TITLE = "Moss Grows on the North Side of Young Street Trees"
ABSTRACT = "We watched moss on street trees for a year. It grew 50% faster in the shade, and we explain why it does."


def read(byline, path):
    assert byline.add(path).added == 1
    (item,) = byline.history("Ada Roe")
    return item.kind, item.title, item.text, [author.name for author in item.authors]


PAPER = ("paper", TITLE, ABSTRACT, ["Ada Roe", "Ben van Ash"])
TEXTS = {
    "a.md": f"# {TITLE}\n\nAda Roe, Ben van Ash\n\n## Abstract\n\n{ABSTRACT.replace('moss', '*moss*')}\n## Method\nNo.",
    "front.md": f"---\ntitle: {TITLE}\nauthor:\n- name: Ada Roe\n- Ben van Ash\nabstract: |\n  {ABSTRACT}\n---\nNo.",
    "a.txt": f"{TITLE}\n\nAda Roe and Ben van Ash\nMoss University\nNew Town\n\nAbstract: {ABSTRACT}\nKeywords: moss",
    "a.tex": r"""\documentclass{article}\newcommand{\plant}{Moss\xspace}
        % \title{An old title}
        \title[Short]{\plant{} Grows on the North Side\\ of \emph{Young} Street Trees\thanks{Paid for {by} us.}}
        \author{Ada Roe$^{1}$ \\ Moss University \and Ben van Ash\thanks{Too.} \\ \texttt{ben@example.org}}
        \begin{document}\begin{abstract}\input{part}\input{../secret}\end{abstract}\section{No}\end{document}""",
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_manuscript_gives_its_title_authors_and_abstract(byline, file, tmp_path, name):
    (tmp_path / "paper").mkdir()
    file("secret.tex", "Outside the folder.")
    file("paper/part.tex", ABSTRACT.replace("%", r"\%") + " % a comment")
    assert read(byline, file(f"paper/{name}", TEXTS[name])) == PAPER


@pytest.mark.parametrize("styled", [True, False])
def test_a_word_document(byline, tmp_path, styled):
    document = docx.Document()
    document.add_paragraph(TITLE, "Title" if styled else None)
    for text in ("Ada Roe1, Ben van Ash2*", "Abstract", ABSTRACT):
        document.add_paragraph(text)
    document.add_paragraph("1. Introduction", "Heading 1" if styled else None)
    document.add_paragraph("No.")
    document.save(tmp_path / "a.docx")
    assert read(byline, tmp_path / "a.docx") == PAPER


@pytest.mark.parametrize("heading", ["Abstract", ""])
def test_a_pdf(byline, tmp_path, heading):
    page = Canvas(str(tmp_path / "a.pdf"))
    lines = [(8, "Proceedings of the Moss Society, 2020"), (17, TITLE[:28]), (17, TITLE[29:])]
    lines += [(12, "Ada Roe, Ben van Ash"), (10, "Moss University"), (12, heading)]
    lines += [(10, ABSTRACT[:43]), (10, ABSTRACT[44:]), (12, "1 Introduction"), *[(10, "Not this, nor this.")] * 9]
    for number, (size, text) in enumerate(lines):
        page.setFont("Times-Roman", size)
        page.drawString(90, 780 - 22 * number, text)
    page.rotate(90)
    page.setFont("Times-Roman", 20)
    page.drawString(300, -40, "arXiv:2001.00001v1 [q-bio] 1 Jan 2020")
    page.save()
    assert read(byline, tmp_path / "a.pdf") == PAPER


def test_a_scan_says_so(byline, tmp_path):
    page = Canvas(str(tmp_path / "a.pdf"))
    page.rect(10, 10, 300, 300, fill=True)
    page.save()
    with pytest.raises(InputError, match=r"no text.*scan"):
        byline.add(tmp_path / "a.pdf", person="me")


def test_a_note_is_kept_whole(byline, file):
    byline.add([file("a.md", "# Friday\n\nWe met.\n\n## Summary\n\nIt rained."), file("b.txt", "Just this.")], "me")
    assert [(item.kind, item.title, item.text) for item in byline.history("me")] == [
        ("text", "Friday", "We met.\n\nSummary\n\nIt rained."),
        ("text", "", "Just this."),
    ]


def mail(body, sender='"Roe, Ada" <Ada@example.org>', kind="plain"):
    headers = f"From: {sender}\nSubject: =?utf-8?q?Re:_Caf=C3=A9?=\nDate: Thu, 1 Feb 2024 10:00:00 +0100\n"
    return f"{headers}Content-Type: text/{kind}; charset=utf-8\n\n{body}\n"


ASKED = "Can you come on Friday?"


@pytest.mark.parametrize(
    "message",
    [
        mail(f"Yes, gladly.\n\n-- \nAda Roe | Moss Ltd\n\nOn 1 Feb, Ben <b@example.org>\nwrote:\n> {ASKED}"),
        mail(f"Ben Ash <b@example.org> wrote:\n> {ASKED}\n\nYes, gladly.\n\nSent from my phone"),
        mail(f"Yes, gladly.\n\nAda Roe\nHead of Moss\n555 0100\n\n-----Original Message-----\nFrom: Ben\n\n{ASKED}"),
        mail(f"Yes, gladly.\n\nAda Roe | Moss Ltd.\n\nThis is confidential.\n\n*From:* Ben\n*Sent:* Monday\n\n{ASKED}"),
        mail(f"Yes, gladly.\n\n发件人: Ben\n发送时间: 2024\n\n{ASKED}"),
        mail(f"Yes, gladly.\n\n{'_' * 30}\nFrom: Ben\nSent: Monday\nTo: Ada\nSubject: Café\n\n{ASKED}"),
        mail(
            f"<p>Yes, <b>gladly</b>.</p><div>On Monday, Ben wrote:</div><blockquote>{ASKED}</blockquote>", kind="html"
        ),
    ],
)
def test_a_mail_is_its_senders_own_words(byline, file, message):
    byline.add(file("a.eml", message))
    (item,) = byline.history("ada@example.org")
    assert (item.title, item.text, item.context, item.date) == ("Re: Café", "Yes, gladly.", ASKED, "2024-02-01")
    assert [person.name for person in byline.people()] == ["Ada Roe"]


@pytest.mark.parametrize(
    "body", ["Hi Ben,\n\nThanks!\nSee you at 5\nBring the keys", "On Monday we met.\nShe wrote this in it:\nwait."]
)
def test_what_only_looks_like_a_signature_or_a_quotation_is_kept(byline, file, body):
    byline.add(file("a.eml", mail(body)))
    assert byline.history("Ada Roe")[0].text == body


@pytest.mark.parametrize("note", ["Fields we need:\ntitle, date, author\nand more.", "Abstract Art was the theme."])
def test_a_note_that_only_looks_like_a_table_or_a_paper_is_kept(byline, file, note):
    byline.add(file("a.txt", note), "me")
    assert byline.history("me")[0].text == note


@pytest.mark.parametrize(
    "line",
    [
        "Ada Roe a,b, Ben van Ash b",
        "Ada Roe, PhD; Ben van Ash, MD",
        "Ada Roe, Member, IEEE, and Ben van Ash\nVirginia Tech",
    ],
)
def test_marks_and_degrees_are_no_part_of_a_name(byline, file, line):
    assert read(byline, file("a.txt", f"{TITLE}\n{line}\nAbstract\n{ABSTRACT}")) == PAPER


def test_a_manuscripts_folder_is_one_paper(byline, file, tmp_path):
    (tmp_path / "paper").mkdir()
    file("paper/a.tex", r"\title{Moss}\author{Ada~Roe,\\ Juan Carlos Ruiz Gomez\\ MIT}\input{part}\bibliography{refs}")
    file("paper/part.tex", r"\begin{abstract}It grows.\end{abstract}")
    file("paper/refs.bib", "@misc{k, title = {Someone else's}, author = {Ben Ash}}")
    assert read(byline, tmp_path / "paper") == ("paper", "Moss", "It grows.", ["Ada Roe", "Juan Carlos Ruiz Gomez"])


def test_received_mail_is_never_taken_for_ones_own(byline, file):
    messages = [mail("Mine.\n\nBest,\nAda"), mail("His.", "Ben Ash <b@example.org>"), mail("> Only quoted.")]
    box = file("all.mbox", "".join(f"From - Thu Feb  1 10:00:00 2024\n{message}\n" for message in messages))
    with pytest.raises(InputError, match=r"several people.*--only"):
        byline.add(box, person="me")
    with pytest.raises(InputError, match="several people"):
        byline.add([file(f"{number}.eml", message) for number, message in enumerate(messages[:2])], person="me")
    report = byline.add(box, person="me", only="ada@example.org")
    assert ([item.text for item in byline.history("me")], len(report.skipped)) == (["Mine.\n\nBest,"], 2)


def test_a_reply_copies_no_other_correspondents_details(byline, file, server):
    past = "Hi Priya,\n\nInvoice INV-4471 is with Globex. Ring +1 555 010 9999 or write to pm@globex.example."
    byline.add(file("a.eml", mail(f"{past}\n\n> My knee surgery delayed the invoice.")))
    server.draft = f"{past} Sorry that knee surgery delayed it. Thanks, Marco!"
    draft = byline.write("reply", by="Ada Roe", text="Where is my invoice? Marco")
    assert (
        draft.text
        == "Hi [name],\n\nInvoice [detail] is with [name]. Ring [detail] or write to [detail]. Thanks, Marco!"
    )
    turns = [message["content"] for message in server.drafts[0]["messages"]]
    assert "delayed the invoice" in turns[1]
    assert not any(detail in turn for turn in turns for detail in ("Priya", "4471", "lobex", "555"))
