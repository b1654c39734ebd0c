"""Personalising other people's chats."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from byline import profiling, writing
from byline.api.papers import Papers
from byline.api.teams import By, profiled, seats_of, team_of
from byline.core.draft import Message
from byline.core.errors import StaleProfileWarning
from byline.core.team import Member
from byline.models import OnText, Reply, Request

_LONGEST_ANSWER = 1024


@dataclass(frozen=True, slots=True)
class Personalized:
    """`people` are the ids that the library knew. Those in `stale` have no traits yet, or old ones."""

    messages: list[Any]
    people: tuple[str, ...]
    stale: tuple[str, ...]


class Chats(Papers):
    def personalize(self, messages: Sequence[Mapping[str, Any]], by: By | None, max_tokens: int = 400) -> list[Any]:
        """Chat messages for any client, longer by at most `max_tokens`. No model is loaded or called.

        `by` takes exact ids, never names. Those that the library does not know are passed over.
        """
        result, team = self._personalized(messages, by, max_tokens)
        # One who has no traits yet is served by habits, which are never stale.
        if any(t.evidence and not t.pinned for m in team if m.profile and m.profile.stale for t in m.profile.traits):
            advice = "A profile's traits are older than its history. Byline.profile() renews them."
            warnings.warn(advice, StaleProfileWarning, stacklevel=2)
        return result.messages

    def personalized(self, messages: Sequence[Mapping[str, Any]], by: By | None, max_tokens: int = 400) -> Personalized:
        """The same, with a report of who was found."""
        return self._personalized(messages, by, max_tokens)[0]

    def context(self, by: By, about: str = "", max_tokens: int = 600) -> str:
        """What another assistant needs to write for a team: their profiles, and their pieces that bear on `about`."""
        team = self._as_stored(team_of(self._library(), seats_of(by)))
        stale = "".join(
            f"\n(The traits of {m.name or m.id} are missing or older than their history.)"
            for m in team
            if m.profile and m.profile.stale
        )
        return writing.brief(team, about, max_tokens) + stale

    def complete(
        self,
        messages: Sequence[Message],
        *,
        max_tokens: int | None = None,
        temperature: float = 0.7,
        samples: int = 1,
        seed: int = 0,
        on_text: OnText | None = None,
    ) -> Reply:
        """The model's own answer to a chat, unchecked, and as long as the window has room for."""
        model = self._model()
        room = max(model.window - model.count(messages), 1)
        request = Request(
            messages, min(max_tokens or _LONGEST_ANSWER, room), samples=samples, temperature=temperature, seed=seed
        )
        return model.complete(request, on_text)

    def _personalized(
        self, messages: Sequence[Mapping[str, Any]], by: By | None, max_tokens: int
    ) -> tuple[Personalized, list[Member]]:
        team = self._as_stored(team_of(self._library(), seats_of(by), exactly=True))
        team = team if any(member.id for member in team) else []
        stale = tuple(member.id for member in team if member.profile and member.profile.stale)
        return Personalized(writing.personalize(messages, team, max_tokens), tuple(m.id for m in team), stale), team

    def _as_stored(self, team: Sequence[Member]) -> list[Member]:
        return profiled(team, [profiling.as_stored(member, self._library()) for member in team])
