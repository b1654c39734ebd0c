"""Tasks whose answer is one of a few labels, and always a valid one."""

import re
from collections import Counter
from collections.abc import Sequence

from byline.core.draft import Draft, Usage
from byline.core.text import words
from byline.models import Model, Request
from byline.models.structured import record
from byline.writing.entries import without_label
from byline.writing.prompt import Prompt


def choose(prompt: Prompt, model: Model, seed: int) -> Draft:
    """The embedded engine can give nothing but a label. A server that strays is asked again, under a schema."""
    output = prompt.task.output
    labels = prompt.task.labels(prompt.inputs)
    schema = record({"answer": {"type": "string", "enum": list(labels)}})
    usage = Usage()
    for request in (
        Request(prompt.messages, prompt.max_tokens, output.label, seed=seed, one_of=labels),
        Request(prompt.messages, prompt.max_tokens, seed=seed, schema=schema),
    ):
        reply = model.complete(request)
        usage += reply.usage
        if label := _label_in(without_label(reply.choices[0].text, output.label), labels, prompt):
            return Draft(label, (), prompt.sources, usage)
    seen = Counter(item.label for item in prompt.examples if item.label in labels)
    label, why = (seen.most_common(1)[0][0], "commonest in the examples") if seen else (labels[0], "first")
    notice = f"The model named none of the labels, so this one is only the {why}."
    return Draft(str(label), (), prompt.sources, usage, (notice,))


def _label_in(reply: str, labels: Sequence[str], prompt: Prompt) -> str | None:
    """The first that the reply names, and the longer of "dark comedy" and "comedy"."""
    if reply.strip() in labels:
        return reply.strip()
    names = {" ".join(words(label)): label for label in labels}
    if prompt.task.output.numbered:
        names |= {" ".join(words(option)): label for option, label in zip(prompt.inputs.options, labels, strict=True)}
    pattern = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    without_scale = re.sub(r"(?:out of|/|\d to) ?\d+", "", reply)
    found = re.search(rf"\b(?:{pattern})\b", " ".join(words(without_scale)))
    return names.get(found[0]) if found else None
