"""No test here connects to anything."""

import pytest

from gpal.engines.deepl import target_code
from gpal.engines.endpoints import Endpoint, configured
from gpal.errors import InputError


@pytest.mark.parametrize(
    ("tag", "code"),
    {
        **{"en": "EN-US", "en-AU": "EN-GB", "pt": "PT-BR", "pt-AO": "PT-PT", "de-CH": "DE"},
        **{"zh": "ZH-HANS", "zh-TW": "ZH-HANT", "es": "ES", "es-MX": "ES-419", "no": "NB"},
    }.items(),
)
def test_deepl_gets_a_variant_only_where_it_has_them(tag, code):
    assert target_code(tag) == code


def test_a_provider_needs_a_key_unless_it_has_an_address_of_its_own(monkeypatch):
    assert configured() == []
    for provider, variable in (("deepl", "DEEPL_AUTH_KEY"), ("openai", "OPENAI_API_KEY")):
        with pytest.raises(InputError, match=variable):
            Endpoint.of(provider, llm="m" * (provider == "openai"))
    assert Endpoint.of("openai", "http://[::1]:8080/v1").is_local
    monkeypatch.setenv("DEEPL_AUTH_KEY", " secret:fx\n")
    free = Endpoint.of("deepl")
    assert (configured(), free.host, free.is_local) == (["deepl"], "api-free.deepl.com", False)
    assert "secret" not in repr(free)


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("http://me:secret@localhost", "k"),
        ("http://localhost?key=secret", "k"),
        ("localhost:secret", "k"),
        ("http://localhost:secret", "k"),
        ("http://localhost", "secret\nline"),
    ],
)
def test_a_bad_address_or_key_is_refused_without_being_quoted(monkeypatch, url, key):
    monkeypatch.setenv("DEEPL_AUTH_KEY", key)
    with pytest.raises(InputError) as refusal:
        Endpoint.of("deepl", url)
    assert "secret" not in str(refusal.value)
