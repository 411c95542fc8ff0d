"""Where an MT service is, and its key. Both come from the environment or the command line."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

from gpal.conditions import LONGEST_NAME
from gpal.errors import InputError

Provider = Literal["deepl", "openai"]

KEY_VARIABLES: dict[Provider, str] = {"deepl": "DEEPL_AUTH_KEY", "openai": "OPENAI_API_KEY"}
URL_VARIABLES: dict[Provider, str] = {"deepl": "DEEPL_SERVER_URL", "openai": "OPENAI_BASE_URL"}

_OPENAI = "https://api.openai.com/v1"
#: A word that shares so many characters in a row with the key is taken for a piece of it.
_PIECE = 6
_LONGEST_MESSAGE = 300


def configured() -> list[Provider]:
    """Return the providers that have a key or an address in the environment."""
    return [
        provider
        for provider in get_args(Provider)
        if _variable(KEY_VARIABLES[provider]) or _variable(URL_VARIABLES[provider])
    ]


def default_llm() -> str:
    return _variable("OPENAI_MODEL")


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    url: str
    #: Empty for a server that has one model, and for DeepL.
    llm: str
    #: Empty for a server that asks for none.
    key: str = field(repr=False)

    @classmethod
    def of(cls, provider: Provider, url: str | None = None, llm: str | None = None) -> Self:
        """Return the endpoint, with the environment's key, and its address and model by default."""
        name, url = KEY_VARIABLES[provider], url or _variable(URL_VARIABLES[provider])
        key = _variable(name)
        if not key and (provider == "deepl" or not url):
            local = f", or {URL_VARIABLES[provider]} for a local server" * (provider == "openai")
            raise InputError(f"There is no key. Set {name} where gpal runs{local}.")
        if not re.fullmatch("[!-~]*", key):  # the clients would quote it in their error
            raise InputError(f"{name} holds a space or a character that no key has.")
        if provider == "deepl":
            if llm:
                raise InputError("DeepL has no language model to choose. Leave that out.")
            usual = f"https://api{'-free' * key.endswith(':fx')}.deepl.com"
            return cls(provider, _checked(url or usual), "", key)
        llm = (llm or "").strip() or default_llm()
        if not (llm or url):
            raise InputError("Name the language model that is to translate.")
        return cls(provider, _checked(url or _OPENAI), llm, key)

    @property
    def engine(self) -> str:
        """What its MT is called in a project, by default."""
        return self.llm[-LONGEST_NAME:] or self.provider

    @property
    def host(self) -> str:
        """The host and port, which is all of the address that is shown."""
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        """Whether the server runs on this computer."""
        name = urlsplit(self.url).hostname or ""
        try:
            return ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    def redacted(self, message: object) -> str:
        """Return the start of a server's message, less each word that has a piece of the key."""
        size = min(_PIECE, len(self.key))
        pieces = {self.key[at : at + size] for at in range(len(self.key) - size + 1)} - {""}
        words = str(message).split(maxsplit=_LONGEST_MESSAGE)[:_LONGEST_MESSAGE]
        shown = ("[key]" if any(piece in word for piece in pieces) else word for word in words)
        text = "".join(filter(str.isprintable, " ".join(shown)))
        return text[:_LONGEST_MESSAGE].rstrip(".")

    def is_echoed_in(self, answer: str) -> bool:
        """Whether an answer holds the key. A short one, such as "ollama", is only a word."""
        return len(self.key) > _PIECE and self.key in answer


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _checked(url: str) -> str:
    """Return a plain web address. No error quotes it, since it may hold a password."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable() or re.search(r"[@?#\s]", url):
        raise InputError(
            "The MT server's address must look like http://localhost:11434/v1, with no password "
            "or query in it."
        )
    return url
