"""Keep stored profiles in step with their histories."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from byline.core.errors import ModelError
from byline.core.profile import Profile, StoredTraits
from byline.core.progress import Progress
from byline.core.team import Member
from byline.models import Model, together
from byline.profiling.gist import gist
from byline.profiling.habits import count_habits


class TraitStore(Protocol):
    def traits(self, person: str) -> StoredTraits: ...

    def save_traits(self, person: str, traits: StoredTraits) -> None: ...


def as_stored(member: Member, store: TraitStore) -> Profile:
    """Today's habits, with whatever traits were last distilled. No model is needed."""
    return Profile(member.id, count_habits(member.history), store.traits(member.id).traits)


def up_to_date(
    members: Sequence[Member],
    store: TraitStore,
    open_model: Callable[[], Model],
    progress: Progress,
    rebuild: bool = False,
) -> list[Profile]:
    """Distil again, side by side, for those whose history has changed. The model is opened only if there are any."""
    stale = [m for m in members if m.history and (rebuild or store.traits(m.id).history_digest != m.history.digest)]
    rebuilt: dict[str, Profile] = {}
    if stale:
        model = open_model()
        progress("Building profiles", 0, len(stale))
        for profile in together(model, lambda member: _rebuilt(member, store, model), stale):
            rebuilt[profile.person] = profile
            progress("Building profiles", len(rebuilt), len(stale))
    return [rebuilt.get(member.id) or as_stored(member, store) for member in members]


def _rebuilt(member: Member, store: TraitStore, model: Model) -> Profile:
    old = as_stored(member, store)
    failed = f"The profile of {member.name or member.id} could not be built"
    outcome = "The old profile is kept, and may be out of date." if old.traits else "It has habits, but no traits."
    try:
        distilled = gist(member.history, model)
    except ModelError as error:
        if old.traits:
            raise ModelError(f"{error}\n{failed}. {outcome}") from error
        raise
    if distilled.failure:
        notice = f"{failed} from the model's reply: {distilled.failure}. {outcome}"
        return replace(old, usage=distilled.usage, notices=(notice,))
    store.save_traits(member.id, StoredTraits(distilled.traits, member.history.digest, model.name))
    return replace(old, traits=distilled.traits, usage=distilled.usage)
