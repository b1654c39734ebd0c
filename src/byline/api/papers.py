"""A paper's front matter, from its topic to its title."""

from collections.abc import Callable, Sequence
from typing import Unpack

from byline.api.drafts import Drafts
from byline.api.teams import By, seats_of, team_of
from byline.writing import InputArguments
from byline.writing.front_matter import FrontMatter

Choose = Callable[[str, Sequence[str]], str]
"""Given a step's task and its drafts, the best first, returns one of them or a text of the user's own."""

_TITLES_OFFERED = 3


class Papers(Drafts):
    def front_matter(
        self,
        by: By,
        *,
        topic: str = "",
        text: str = "",
        references: Sequence[str] = (),
        words: int | None = None,
        seed: int = 0,
        choose: Choose | None = None,
    ) -> FrontMatter:
        """Each step builds on the last. What `choose` picks or edits is feedback too."""
        notices: list[str] = []

        def step(task: str, **inputs: Unpack[InputArguments]) -> str:
            draft = self.write(task, by, seed=seed, n=_TITLES_OFFERED if choose and task == "title" else None, **inputs)
            notices.extend(draft.notices)
            if not choose:
                return draft.text
            chosen = choose(task, (draft.text, *draft.alternatives)).strip() or draft.text
            if draft.id:
                self.feedback(draft, edited=chosen)
            return chosen

        topic = topic or step("topics", text=text, references=references)
        questions = tuple(
            filter(None, map(str.strip, step("questions", title=topic, text=text, references=references).splitlines()))
        )
        abstract = step("abstract", title=topic, questions=questions, text=text, words=words)
        title = step("title", abstract=abstract, questions=questions)
        authors = tuple(member.name or member.id for member in team_of(self._library(), seats_of(by)))
        return FrontMatter(title, authors, abstract, questions, topic, tuple(dict.fromkeys(notices)))
