import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpal.engines.base import UnusableAnswerError
from gpal.service.translating.tagging import TaggedSource
from gpal.tags import FIXED_ORDER, PROTECTED

PIECES = "a", " ", "<", "&", "&amp;", "<b>", "</b>", "%s", "{n}", "⟦1⟧", "⟦/1⟧", "⟦2/⟧", "\n", "]]>"


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_an_unchanged_answer_gives_the_source_back(source):
    tagged = TaggedSource(source, None, "en")
    assert tagged.restored(tagged.xml) == source.strip()


def test_an_engine_sees_no_variable_or_protected_text_and_may_move_them():
    source = "Run ⟦1⟧make all⟦/1⟧ on ⟦2⟧%(host)s & co⟦/2⟧."
    tagged = TaggedSource(source, {PROTECTED: "⟦1⟧⟦/1⟧"}, "en")
    assert tagged.xml == "Run <x1/> on <g2><x3/> &amp; co</g2>."
    answer = "Auf <g2><x3 /> & Co</g2> <x1></x1> < starten."
    assert tagged.restored(answer) == "Auf ⟦2⟧%(host)s & Co⟦/2⟧ ⟦1⟧make all⟦/1⟧ < starten."


@pytest.mark.parametrize(
    "answer",
    [
        "<g1>a</g1> <x2/>",
        "<g1>a <x2/><x3/>",
        "<g1>a</g1><x2/><x3/><x3/>",
        "<g1>a</g1><x2/><x3/><b/>",
        "<g1>a</g1><x3/><x2/>",
        "<g1>a</g1><x2/><x3/>⟦9/⟧",
        "<g1> </g1><x2/><x3/>",
        "<g1>a\0</g1><x2/><x3/>",
    ],
)
def test_a_spoilt_answer_is_refused(answer):
    tagged = TaggedSource("⟦1⟧a⟦/1⟧ ⟦2/⟧ b ⟦3/⟧", {FIXED_ORDER: "⟦2/⟧⟦3/⟧"}, "en")
    with pytest.raises(UnusableAnswerError):
        tagged.restored(answer)
