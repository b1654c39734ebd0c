"""From a task, its inputs and a team to a draft: compose, generate, check, select."""

from byline.writing.inputs import Inputs
from byline.writing.method import METHODS, Method, method_named
from byline.writing.personalize import personalize
from byline.writing.pipeline import generate
from byline.writing.prompt import Prompt, compose
from byline.writing.task import Task, built_in_tasks, task_named

__all__ = [
    "METHODS",
    "Inputs",
    "Method",
    "Prompt",
    "Task",
    "built_in_tasks",
    "compose",
    "generate",
    "method_named",
    "personalize",
    "task_named",
]
