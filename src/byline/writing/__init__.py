"""From a task, its inputs and a team to a draft: compose, generate, check, select."""

from byline.writing.inputs import InputArguments, Inputs
from byline.writing.lessons import Lesson
from byline.writing.method import METHODS, Method, method_named
from byline.writing.personalize import brief, personalize, system_prompt
from byline.writing.pipeline import generate
from byline.writing.prompt import Prompt, compose
from byline.writing.task import Task, built_in_tasks, declared

__all__ = [
    "METHODS",
    "InputArguments",
    "Inputs",
    "Lesson",
    "Method",
    "Prompt",
    "Task",
    "brief",
    "built_in_tasks",
    "compose",
    "declared",
    "generate",
    "method_named",
    "personalize",
    "system_prompt",
]
