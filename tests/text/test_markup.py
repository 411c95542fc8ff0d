"""What is markup and what is prose, and the word counts that follow."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpal.text.markup import GAP, find_markup, masked, plain_text
from gpal.text.tokens import count_words


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if x<y and y>z, or a<b and c=d then e>f",
        "Press <Enter> or <Del>, then type <your name>",
        "50% of them, 100%ig, 100 %ig, 20 %-ige, 5%, 10%off",
        "Their {sic} set {a, b, c} or {1, 2} {note: see below} {the red key}",
        "R&D; AT&T and Q&A",
        "Note:this at 10:30, see: that :D and/or Node.js/React",
        r"2 * |x| * 3, a|b, \(x\) and [a](b) or [c](and/or)",
        "US$5, $20, 10 $US, 3 @ 5, tod@s, #1",
    ],
)
def test_prose_has_no_markup(text):
    assert (find_markup(text), plain_text(text)) == ([], text)


@pytest.mark.parametrize(
    "written",
    [
        *["<p>", "<br/>", "</Item>", "<td colspan=2>", '<a title="1 > 0" href="{url}">'],
        *["<!-- a note -->", "<style>p { margin: 0 }</style>", r"<font face=\"A B\">"],
        *["&nbsp;", "&#233;", "&#xE9;", "&productName;", "⟦3/⟧"],
        *["%s", "%2$s", "%-8.2f", "%,d", "%(who)s", "%<who>s", "%lld", "%@", "%1$@", "%1", "%%"],
        *["%#@apples@", "%1$#@apples@", "%city%", "%user.id%", "%%CITY%%", "%title"],
        *[":field", "@total", "$city", "$CITY$", "$(city)", "${city}", "%{city}"],
        *["{}", "{0}", "{0:N2}", "{0,8}", "{ $city }", "{x!r}", "{day, date, long}"],
        *["*|FNAME|*", r"\(user.city)", "$t(menu:open.title)"],
        *["{{ a.b | upper }}", "{{{raw}}}", "{% if a %}", "<%= city %>"],
        *["https://a.example/b%20c?d={e}&amp;f", "www.a.example", "shop.com/a-b", "jo@a.example"],
    ],
)
def test_each_kind_is_found_whole(written):
    assert [each.written for each in find_markup(f"Take {written}, please.")] == [written]


@pytest.mark.parametrize("pieces", ["%d x %d", "%lld %%", "%1 %2", "%s . %s", "%first% %last%"])
def test_variables_that_touch_are_told_apart(pieces):
    found = find_markup(pieces.replace(" ", ""))
    assert [each.written for each in found] == [each for each in pieces.split() if "%" in each]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<div class="a b" id="c">Ring <a href="/x y" rel="me">the bell</a>.</div>', 3),
        ("<li>One</li><li>Two</li>three<br>four", 4),
        ("<b>Un</b>done H<sub>2</sub>O", 2),
        ("Caf&eacute; &amp; bar&nbsp;open", 3),
        ("Hi {{ user.first_name }}, %1$d new for :team", 3),
        ("{n, plural, offset:1 =0 {No cats} one {# cat} other {# cats at www.a.example}}", 6),
        ("{g, select, a {{n, plural, other {# of hers}}} other {Room #5}}", 4),
        ("Thanks, @maria_g and @Tom!", 4),
        ("See https://a.example/b/c-d?e=f.", 2),
        ('<span lang="zh">请按{key}键</span>', 3),
    ],
)
def test_only_language_is_counted(text, words):
    assert count_words(text) == words


def test_a_turkish_percentage_is_a_word():
    assert [count_words(text) for text in ("%5 indirim", "%2 of %1")] == [2, 1]
    assert [masked("%1 faiz", language) for language in ("tr", "en")] == [
        "%1 faiz",
        f"{GAP * 2} faiz",
    ]


HTML = ["<b>", "</b>", "<span title=\"a > b\" class='c d'>", "<!-- e f -->", "&eacute;", "&#38;"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*HTML, "word", " ", " < ", " > "]), max_size=12).map("".join))
def test_the_plain_text_is_what_an_html_parser_reads(text):
    parser, read = HTMLParser(), []
    parser.handle_data = read.append
    parser.feed(text)
    parser.close()
    assert plain_text(text).replace(" ", "") == "".join(read).replace(" ", "")


PIECES = [*"<>/{}%#$@:&;'\"= ads1", "{n, plural,", "one {", "www.", "⟦1⟧", "<b ", "</b>"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_masking_keeps_every_other_character_in_its_place(text):
    hidden = {at for each in find_markup(text) for at in range(each.start, each.end)}
    assert masked(text) == "".join(GAP if at in hidden else c for at, c in enumerate(text))
