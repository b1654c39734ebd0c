"""Step back from a history to a profile: habits by counting, and traits by asking the model."""

from byline.profiling.gist import Gist, gist
from byline.profiling.habits import count_habits, describe_habits
from byline.profiling.hierarchy import distil
from byline.profiling.update import as_stored, up_to_date

__all__ = ["Gist", "as_stored", "count_habits", "describe_habits", "distil", "gist", "up_to_date"]
