"""OpenAlex, Semantic Scholar and arXiv. Nothing here is called unless the user names a service."""

import contextlib
from collections.abc import Iterator
from typing import Literal, Protocol, get_args

from byline.core.errors import InputError, ServiceError
from byline.core.person import Candidate
from byline.settings import Settings
from byline.sources.file import Record

ServiceName = Literal["openalex", "s2", "arxiv"]


class Service(Protocol):
    def find(self, name: str) -> list[Candidate]: ...

    def works(self, author: str) -> Iterator[Record]: ...

    def in_field(self, field: str, years: tuple[int, int], limit: int) -> Iterator[Record]:
        """Papers of two or more authors, with an abstract, and with the titles of their references."""

    def close(self) -> None: ...


@contextlib.contextmanager
def open_service(name: str, settings: Settings) -> Iterator[Service]:
    from byline.sources.services.arxiv import Arxiv
    from byline.sources.services.openalex import OpenAlex
    from byline.sources.services.semantic_scholar import SemanticScholar

    if name not in get_args(ServiceName):
        raise InputError(f"There is no service {name!r}. The services are {', '.join(get_args(ServiceName))}.")
    service: Service = (
        OpenAlex(settings) if name == "openalex" else SemanticScholar(settings) if name == "s2" else Arxiv(settings)
    )
    try:
        yield service
    except (LookupError, TypeError, AttributeError) as error:
        raise ServiceError(
            f"The answer from {name} is not in its documented form. Check BYLINE_{name.upper()}_URL."
        ) from error
    finally:
        service.close()
