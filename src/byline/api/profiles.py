"""Building, reading and correcting profiles."""

from collections.abc import Iterable

from byline import profiling
from byline.api.histories import Histories
from byline.api.teams import Who, member_of
from byline.core.profile import Profile


class Profiles(Histories):
    def profile(self, who: Who, *, rebuild: bool = False) -> Profile:
        """Built on first use, stored, and built again when the history has changed."""
        return self.profiles([who], rebuild=rebuild)[0]

    def profiles(self, people: Iterable[Who], *, rebuild: bool = False) -> list[Profile]:
        """Several at once, which lets the model batch them."""
        library = self._library()
        members = [member_of(library, self.person(who)) for who in people]
        return profiling.up_to_date(members, library, self._model, self._progress, rebuild)
