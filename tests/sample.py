"""The invented group in examples/."""

from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
GROUP = EXAMPLES / "group.bib"
ABSTRACT = (EXAMPLES / "abstract.txt").read_text(encoding="utf-8")
NOTES = (EXAMPLES / "notes.txt").read_text(encoding="utf-8")
INES, TOMAS, RUTH = TEAM = ["group.ines-valmora", "group.tomas-brekke", "group.ruth-okonjo-hale"]
TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def text_of(messages):
    return "\n".join(message["content"] for message in messages)
