"""Settings come from an argument or flag, then the environment, then `byline.toml`."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from byline.core.errors import InputError

MIN_CONTEXT = 256
ROLES = ("judge", "labeller", "embedder")
_OF_A_MODEL = ("model", "base_url", "api_key", "context")


@dataclass(frozen=True, slots=True)
class Settings:
    home: Path
    cache: Path
    model: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    context: int | None = None
    timeout: float = 300.0


def load_settings(**given: object) -> Settings:
    names = [setting.name for setting in fields(Settings)]
    return _resolved(_layers(given, "BYLINE_", _read_file(), names, ROLES))


def settings_for(role: str, main: Settings, **given: object) -> Settings:
    """A judge's, labeller's or embedder's own. With no URL, a judge or labeller runs where the main model does."""
    layers = _layers(given, f"BYLINE_{role.upper()}_", _read_file().get(role, {}), _OF_A_MODEL)
    own = _resolved(layers)
    if own.base_url or role == "embedder":
        return replace(own, home=main.home, cache=main.cache, timeout=main.timeout)
    return replace(main, model=own.model or main.model, context=own.context or main.context)


def _layers(
    given: dict[str, Any], prefix: str, file: Any, names: Sequence[str], tables: Sequence[str] = ()
) -> list[dict[str, Any]]:
    if unknown := set(file) - {*names, *tables}:
        raise InputError(f"{_file()} has the unknown setting {min(unknown)!r}. Settings: {', '.join(names)}.")
    environment = {name: os.environ.get(prefix + name.upper()) for name in names}
    return [{k: v for k, v in layer.items() if v not in (None, "")} for layer in (given, environment, file)]


def _resolved(layers: list[dict[str, Any]]) -> Settings:
    values = {name: value for layer in reversed(layers) for name, value in layer.items()}
    base_url = _base_url(values["base_url"]) if "base_url" in values else None
    return Settings(
        home=Path(values.get("home") or platformdirs.user_data_dir("byline", False)).expanduser(),
        cache=Path(values.get("cache") or platformdirs.user_cache_dir("byline", False)).expanduser(),
        model=str(values["model"]) if "model" in values else None,
        base_url=base_url,
        api_key=_key_for(base_url, layers) if base_url else None,
        context=int(_number("context", values["context"], MIN_CONTEXT)) if "context" in values else None,
        timeout=_number("timeout", values.get("timeout", 300), 0.1),
    )


def _file() -> Path:
    return platformdirs.user_config_path("byline", False) / "byline.toml"


def _read_file() -> dict[str, Any]:
    try:
        return tomllib.loads(_file().read_text(encoding="utf-8-sig")) if _file().exists() else {}
    except (OSError, ValueError) as error:
        raise InputError(f"{_file()} cannot be read: {error}") from error


def _base_url(value: object) -> str:
    url = str(value).strip().rstrip("/")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise InputError(f"The base URL {url!r} is not like http://localhost:8080/v1.")


def _key_for(base_url: str, layers: list[dict[str, Any]]) -> str | None:
    """A key that was set beside a base URL goes to that server alone, and OpenAI's goes only to OpenAI."""
    for layer in layers:
        if "api_key" in layer and str(layer.get("base_url", base_url)).strip().rstrip("/") == base_url:
            return str(layer["api_key"]).strip()
    is_openai = urlsplit(base_url)[:2] == ("https", "api.openai.com")
    return os.environ.get("OPENAI_API_KEY") if is_openai else None


def _number(name: str, value: Any, least: float) -> float:
    try:
        if least <= float(value) < float("inf"):
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(f"The setting {name} must be a number of at least {least}, not {value!r}.")
