"""For each word, the chance that the authors' own version would have it.

The weights are logistic fits on the `tune` half of the users: one to titles, headlines and subjects, and one to posts.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from byline.core.history import History, once_per_history
from byline.core.team import shares
from byline.core.text import STOP_WORDS, words
from byline.retrieval.likeness import likeness_to_items
from byline.writing.lessons import leanings
from byline.writing.prompt import Prompt

_BASE = -4.56
_AGREED = 2.74  # The share of the samples that have it.
_REPEATED, _EARLY = 1.55, 0.73  # In the input.
_STOP_WORD, _GIVEN_STOP_WORD = 1.11, 0.27
_CARRIED = 1.25  # How readily these authors take it from a text into its title.
_USUAL, _IN_NEIGHBOURS = 0.68, 1.43  # In their titles at large, and in those of the items most like the input.
_TAUGHT = 3.0  # By feedback. This one is set by hand.
_USUALLY_CARRIED = 0.2

# A rewording keeps far more of its input, and what it loses are the long words.
_REWORDED, _REWORDED_AGREED, _KEPT, _A_LETTER = -2.5, 1.6, 1.1, -0.09


def chances(samples: Sequence[str], prompt: Prompt) -> Callable[[str], float]:
    votes = Counter(word for sample in samples for word in set(words(sample)))
    given = words(prompt.inputs.subject)
    counts, first_seen = Counter(given), {word: place for place, word in reversed(list(enumerate(given)))}
    personal, taught = _personal_odds(set(votes), set(given), prompt), leanings(prompt.lessons)

    def common_odds(word: str) -> float:
        agreed = votes[word] / len(samples)
        if prompt.task.examples.rewording:
            return _REWORDED + _REWORDED_AGREED * agreed + _KEPT * (word in counts) + _A_LETTER * min(len(word), 12)
        odds = _BASE + _AGREED * agreed
        if word in STOP_WORDS:
            return odds + _STOP_WORD + _GIVEN_STOP_WORD * (word in counts)
        if word in counts:
            return odds + _REPEATED * math.log1p(counts[word]) + _EARLY / (1 + first_seen[word] / 20)
        return odds

    def chance(word: str) -> float:
        return 1 / (1 + math.exp(-(common_odds(word) + personal[word] + _TAUGHT * taught.get(word, 0))))

    return chance


def _personal_odds(sampled: set[str], given: set[str], prompt: Prompt) -> dict[str, float]:
    odds: dict[str, float] = defaultdict(float)
    for share, member in zip(shares(prompt.team), prompt.team, strict=True):
        if not (member.profile and prompt.task.output.type == "line"):
            continue
        history, writes_titles = member.history, prompt.task.examples.answer == "title"
        titles, texts = _items_with(history)
        nearness = [alike**2 for alike in likeness_to_items(prompt.inputs.subject, history)]
        all_near = sum(nearness) + 0.02
        for word in sampled:
            answers = (titles if writes_titles else texts).get(word, set())
            own = _USUAL * math.sqrt(len(answers) / (len(history) + 2))
            own += _IN_NEIGHBOURS * sum(nearness[position] for position in sorted(answers)) / all_near
            if writes_titles and word in given and word not in STOP_WORDS:
                sources = texts.get(word, set())
                own += _CARRIED * ((len(sources & answers) + _USUALLY_CARRIED) / (len(sources) + 1) - _USUALLY_CARRIED)
            odds[word] += share * own
    return odds


@once_per_history
def _items_with(history: History) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """For each word, the positions of the titles that have it, and of the texts."""
    titles: dict[str, set[int]] = defaultdict(set)
    texts: dict[str, set[int]] = defaultdict(set)
    for position, item in enumerate(history.items):
        for index, writing in ((titles, item.title), (texts, item.text)):
            for word in words(writing):
                index[word].add(position)
    return titles, texts
