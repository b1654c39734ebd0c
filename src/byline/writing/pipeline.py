"""Generate from a prompt, and turn the replies into a draft."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from byline.core.draft import Draft, Usage
from byline.core.errors import UnusableReplyError
from byline.core.text import length
from byline.models import Choice, Model, Request
from byline.writing.checks import Checks
from byline.writing.entries import entries
from byline.writing.labels import choose
from byline.writing.lessons import is_rejected
from byline.writing.prompt import Prompt
from byline.writing.prose import Editor
from byline.writing.selection import best_first, best_together, distinct, is_copy

_SECOND_TRY_TEMPERATURE = 0.7
_BOLD_TEMPERATURE = 1.1  # Samples that all copy one thing would do so again, at the usual temperature.
_COPIED = "The model only repeated your input. Try another --seed, or a larger --model."
_BRACKETS = re.compile(r"\[[^\W\d]")


def generate(
    prompt: Prompt,
    model: Model,
    n: int | None = None,
    seed: int = 0,
    on_text: Callable[[str], None] | None = None,
) -> Draft:
    """`n` drafts, the best first. `on_text` hears a long draft as it grows.

    Too few usable replies, a lost fact or a copy of the input earns one more try.
    """
    output, method = prompt.task.output, prompt.method
    if output.type == "label":
        return choose(prompt, model, seed)
    wanted = n or (output.drafts if method.select else 1)
    seed += sum(lesson.inputs == prompt.inputs for lesson in prompt.lessons)  # The same seed would repeat itself.
    checks = Checks(prompt)
    editor = Editor(prompt, checks)
    request = _request(prompt, wanted, seed)

    def hear(reply: str) -> bool:
        sentences, has_room = editor.so_far(Choice(reply, cut_off=True))
        if on_text and sentences:
            on_text("".join(sentences).rstrip())
        return has_room

    is_prose = output.type == "prose"
    temperature = _BOLD_TEMPERATURE if method.select and not is_prose else _SECOND_TRY_TEMPERATURE
    second_try = replace(request, temperature=temperature, samples=max(request.samples, 2), seed=seed + 1000)
    choices: list[Choice] = []
    usage = Usage()
    for attempt in (request, second_try):
        reply = model.complete(attempt, hear if on_text and is_prose and attempt.samples == 1 else None)
        choices += reply.choices
        usage += reply.usage
        drafts = _long_drafts(choices, editor) if is_prose else _short_drafts(choices, prompt, checks)
        if len(drafts) >= (n or 1) and not drafts[0].notices and not is_rejected(drafts[0].text, prompt.lessons):
            break
    if not drafts:
        raise UnusableReplyError(_why_nothing(choices, prompt))
    fresh = [draft for draft in drafts if not is_rejected(draft.text, prompt.lessons)]
    best, *others = (fresh or drafts)[:wanted]
    notices = [*best.notices, *([] if fresh else ["The model gave nothing but what you turned down before."])]
    if checks.declared and any(_BRACKETS.search(draft.text) for draft in (best, *others)):
        notices.append("Brackets mark what was not in your input. Fill it in, confirm it or cut it.")
    if n and len(drafts) < n:
        notices.append(f"The model gave only {len(drafts)} of the {n} different drafts that you asked for.")
    return Draft(best.text, tuple(other.text for other in others), prompt.sources, usage, tuple(notices))


def _request(prompt: Prompt, wanted: int, seed: int) -> Request:
    output = prompt.task.output
    samples = wanted
    if prompt.method.select and output.type != "prose":
        samples = max(output.samples, math.ceil(1.5 * wanted))
    return Request(
        prompt.messages,
        prompt.max_tokens,
        opening=f"{output.label}\n1." if output.type == "questions" else output.label,
        stop={"line": "\n", "questions": f"\n{output.entries + 1}."}.get(output.type, ""),
        samples=samples,
        temperature=output.temperature if prompt.method.select or samples > 1 else 0.0,
        seed=seed,
    )


def _long_drafts(choices: Sequence[Choice], editor: Editor) -> list[Draft]:
    drafts = {draft.text: draft for draft in map(editor.finish, choices) if draft.text}
    return sorted(drafts.values(), key=lambda draft: (len(draft.notices), draft.text.count("[")))


def _short_drafts(choices: Sequence[Choice], prompt: Prompt, checks: Checks) -> list[Draft]:
    output, limit = prompt.task.output, prompt.inputs.words
    said = [entries(choice, output) for choice in choices]
    samples = [checks.passing(sample) for sample in said]
    if not any(samples):  # They may all open with a past work's name, and be new after the colon.
        samples = [checks.passing(entry.partition(": ")[2] for entry in sample) for sample in said]
    candidates = [entry for sample in samples for entry in sample]
    if prompt.method.select and output.entries > 1:
        candidates = best_together(samples, prompt)
    elif prompt.method.select and candidates:
        candidates = [candidate for candidate in best_first(candidates, prompt) if checks.passed(candidate)]
    kept = distinct(candidate for candidate in candidates if not limit or length(candidate) <= limit)
    groups = [kept[start : start + output.entries] for start in range(0, len(kept), output.entries)]
    texts = ((", " if output.type == "phrases" else "\n").join(group) for group in groups)
    return [Draft(text, notices=(_COPIED,) if prompt.method.checks and is_copy(text, prompt) else ()) for text in texts]


def _why_nothing(choices: Sequence[Choice], prompt: Prompt) -> str:
    faults = "empty, cut off, noise or a repeat of past work, or was about something banned"
    if prompt.inputs.words:
        faults += f", or ran past {prompt.inputs.words} words"
    return (
        f"The model gave no usable draft: each of its {len(choices)} replies was {faults}. "
        "Try another --seed, more input, or a larger --model."
    )
