"""A profile as its owner corrected it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from byline.core.history import History
from byline.core.profile import Corrections, Profile, Trait, Version
from byline.core.team import Team
from byline.core.text import sentences, terms, words
from byline.profiling.habits import count_habits
from byline.profiling.support import evidence_for


def assembled(person: str, history: History, version: Version, corrections: Corrections) -> Profile:
    """Pinned traits come first, and need no evidence. A banned one is gone, with any that contain it."""
    distilled = {key_of(trait.text): trait for trait in (*corrections.imported, *version.traits)}
    for text in corrections.hidden:
        distilled.pop(key_of(text), None)
    pins = {
        key_of(pin.text): replace(
            pin, evidence=distilled.get(key_of(pin.text), pin).evidence or evidence_for(pin.text, history)
        )
        for pin in corrections.pins
    }
    rest = (
        trait for key, trait in distilled.items() if key not in pins and not is_banned(trait.text, corrections.bans)
    )
    habits = max(count_habits(history), corrections.habits, key=lambda habits: habits.items)
    return Profile(
        person,
        replace(habits, phrases=tuple(phrase for phrase in habits.phrases if not is_banned(phrase, corrections.bans))),
        (*pins.values(), *rest),
        banned=corrections.bans,
        stale=bool(history) and version.history_digest != history.digest,
    )


def bans_for(team: Team, request: str) -> list[str]:
    """A ban gives way when the request is about that very thing, and to a pin that has its words."""
    profiles = [member.profile for member in team if member.profile]
    wanted = [request, *(trait.text for profile in profiles for trait in profile.traits if trait.pinned)]
    return [ban for profile in profiles for ban in profile.banned if not any(is_banned(text, [ban]) for text in wanted)]


def is_banned(text: str, bans: Iterable[str]) -> bool:
    """Whether one sentence of it has all the terms of a ban."""
    return any(key_of(ban) <= {*key_of(line), *words(line)} for ban in bans for line in sentences(text))


def key_of(trait: str) -> frozenset[str]:
    """The same for "Street trees" and "street tree", but not for "C++" and "C#", or "formal" and "not formal"."""
    telling = re.findall(r"\w[+#]+|\b(?:no|not|without)\b", trait.lower())
    return frozenset([*(terms(trait) or words(trait) or [trait]), *telling])


def only_in(these: Iterable[Trait], those: Iterable[Trait]) -> tuple[Trait, ...]:
    known = {key_of(trait.text) for trait in those}
    return tuple(trait for trait in these if key_of(trait.text) not in known)
