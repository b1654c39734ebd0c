"""The built-in tasks, and the user's own."""

from pathlib import Path

from byline import writing
from byline.api.profiles import Profiles
from byline.core.errors import InputError, NotFoundError
from byline.sources import FilePath
from byline.writing import Task


class Tasks(Profiles):
    def tasks(self) -> list[Task]:
        own = self.declarations()
        return [*writing.built_in_tasks().values(), *map(writing.declared, own, own.values())]

    def declarations(self) -> dict[str, str]:
        """The TOML of the user's own tasks, by name."""
        return self._library().tasks()

    def task(self, name: str) -> Task:
        if name in writing.built_in_tasks():
            return writing.built_in_tasks()[name]
        if name not in (own := self._library().tasks()):
            raise NotFoundError(
                f"There is no task {name!r}. The tasks are {', '.join([*writing.built_in_tasks(), *own])}."
            )
        return writing.declared(name, own[name])

    def add_task(self, file: FilePath, declaration: str | None = None) -> Task:
        """A task is named after its TOML file. With `declaration`, that is its text, and no file is read."""
        name = Path(file).stem
        try:
            declaration = (
                Path(file).expanduser().read_text(encoding="utf-8-sig") if declaration is None else declaration
            )
        except (OSError, ValueError) as error:
            raise InputError(f"{file} cannot be read as UTF-8 text: {error}.") from error
        if name in writing.built_in_tasks():
            raise InputError(f"{name} is a built-in task. Give the file another name.")
        task = writing.declared(name, declaration)
        self._library().save_task(name, declaration)
        return task

    def remove_task(self, name: str) -> None:
        self._library().remove_task(name)
