"""Tasks whose answer is one of a few labels, and always a valid one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from byline.core.draft import Draft, Message, Usage
from byline.core.text import words
from byline.models import Model, Request
from byline.models.structured import record
from byline.writing.entries import without_label
from byline.writing.leaning import leaning
from byline.writing.prompt import Prompt
from byline.writing.task import Impression

_VOTES = 8
_DOUBT = 0.1  # Neither the model nor the history can rule a label out alone.


def choose(prompt: Prompt, model: Model, seed: int) -> Draft:
    """Under a method that selects, the model's votes are weighed with what the history leans to."""
    labels = prompt.task.labels(prompt.inputs)
    if prompt.method.select and prompt.task.output.numbered:
        # A model favours a place in the list, so half of its votes are cast on the list reversed.
        reverse = replace(prompt, inputs=replace(prompt.inputs, options=prompt.inputs.options[::-1]))
        (votes, usage), (reversed_votes, more) = (_votes(each, model, seed, _VOTES // 2) for each in (prompt, reverse))
        votes.update({label: reversed_votes[other] for label, other in zip(labels, labels[::-1], strict=True)})
        usage += more
    else:
        votes, usage = _votes(prompt, model, seed, _VOTES if prompt.method.select else 1)
    if not votes.total():
        seen = Counter(item.label for item in prompt.examples if item.label in labels)
        label, why = (seen.most_common(1)[0][0], "commonest in the examples") if seen else (labels[0], "first")
        return Draft(
            str(label), (), prompt.sources, usage, (f"The model named none of the labels, so this is only the {why}.",)
        )
    if not prompt.method.select:
        return Draft(votes.most_common(1)[0][0], (), prompt.sources, usage)
    opinions = [{label: count / votes.total() for label, count in votes.items()}, leaning(prompt, labels)]
    if impression := prompt.task.output.impression:
        suits, more = _suited(impression, prompt, model, seed)
        opinions, usage = [*opinions, suits], usage + more
    weights = {label: math.prod(opinion.get(label, 0) + _DOUBT for opinion in opinions) for label in labels}
    refused = {
        lesson.draft for lesson in prompt.lessons if lesson.inputs == prompt.inputs and lesson.final != lesson.draft
    }
    weights = {label: weight for label, weight in weights.items() if label not in refused} or weights
    return Draft(max(weights, key=weights.__getitem__), (), prompt.sources, usage)


def _votes(prompt: Prompt, model: Model, seed: int, samples: int) -> tuple[Counter[str], Usage]:
    """The embedded engine can give nothing but a label. A server that strays is asked again, under a schema."""
    output, labels = prompt.task.output, prompt.task.labels(prompt.inputs)
    schema = record({"answer": {"type": "string", "enum": list(labels)}})
    asked = Request(prompt.messages, prompt.max_tokens, samples=samples, temperature=float(samples > 1), seed=seed)
    usage = Usage()
    for request in (replace(asked, opening=output.label, one_of=labels), replace(asked, schema=schema)):
        reply = model.complete(request)
        usage += reply.usage
        named = (_label_in(without_label(choice.text, output.label), labels, prompt) for choice in reply.choices)
        if votes := Counter(filter(None, named)):
            break
    return votes, usage


def _suited(impression: Impression, prompt: Prompt, model: Model, seed: int) -> tuple[dict[str, float], Usage]:
    """How well each label suits the model's impression of the input alone."""
    asked = [Message(role="user", content=prompt.task.ask(prompt.inputs, impression.brief))]
    answers = list(impression.answers)
    reply = model.complete(Request(asked, prompt.max_tokens, impression.opening, "", _VOTES, 1.0, seed, one_of=answers))
    said = [answer for choice in reply.choices if (answer := _label_in(choice.text, answers, prompt))]
    suits: dict[str, float] = defaultdict(float)
    for answer in said:
        for label, how_well in impression.answers[answer].items():
            suits[label] += how_well / len(said)
    return suits, reply.usage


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
