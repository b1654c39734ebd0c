"""Settings come from an argument or flag, then the environment, then `byline.toml`."""

import os
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from byline.core.errors import InputError

MIN_CONTEXT = 256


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
    environment = {name: os.environ.get(f"BYLINE_{name.upper()}") for name in names}
    layers: list[dict[str, Any]] = [
        {name: value for name, value in layer.items() if value not in (None, "")}
        for layer in (given, environment, _read_file(names))
    ]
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


def _read_file(names: list[str]) -> dict[str, Any]:
    path = platformdirs.user_config_path("byline", False) / "byline.toml"
    if not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if unknown := values.keys() - names:
        raise InputError(f"{path} has the unknown setting {min(unknown)!r}. Settings: {', '.join(names)}.")
    return values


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
