import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.documents.text.samples import read, sources, translated, written


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<P>One\n  two. <b>Three.</b><p>Tom &amp; Jo&eacute;",
            ["One two.", "Three.", "Tom & Joé"],
        ),
        ('<p>See <a href=x title="A tip">this</a>.', ["See ⟦1⟧this⟦/1⟧.", "A tip"]),
        ("<li>Run <code>a <b>b</b></code> now<li>Stop", ["Run ⟦1/⟧ now", "Stop"]),
        ("<div><script>a<b</script>Hi<style>p{}</style><!-- no --></div>", ["Hi"]),
        ("<p translate=no>Acme<p>Yes <span class=notranslate>Acme</span>", ["Yes ⟦1/⟧"]),
        (
            "<div translate=NO>Acme <i translate=yes>shop</i><img alt=Logo></div>",
            ["⟦1/⟧⟦2⟧shop⟦/2⟧"],
        ),
        ("<td>One<br>two<br> <br>Three<td><i class=icon></i> Go", ["One⟦1/⟧two", "Three", "Go"]),
        ("<input value=x placeholder=Name><input type=submit value=Go>", ["Name", "Go"]),
        ("<title>Home</title><meta name=description content=Us>", ["Home", "Us"]),
        ("<meta name=viewport content=wide><pre>One\n  two</pre>", ["One", "two"]),
        ("<p><b>Un <i>even</b> tags</i> here <![if IE]>", ["⟦1⟧Un ⟦2/⟧even⟦/1⟧ tags⟦3/⟧ here"]),
        (
            "<label>Press <button>Save</button> in <st1:City>Rome</st1:City> or <x-y>here</x-y>",
            ["Press ⟦1⟧Save⟦/1⟧ in ⟦2⟧Rome⟦/2⟧ or ⟦3⟧here⟦/3⟧"],
        ),
        (
            "<b><a>Home</a> &middot; <x-y><a>Us</a><a>Shop</a></x-y></b><label>See <a>it</a>",
            ["Home", "Us", "Shop", "See ⟦1⟧it⟦/1⟧"],
        ),
        ("<p><i class=material-icons>shopping_cart</i> Buy", ["⟦1/⟧ Buy"]),
        ("<p>Up <% or {{ or <? <b>so</b>", ["Up <% or {{ or ⟦1/⟧so"]),
        ("<p>Tap <svg><path d=M0/></svg> twice, 1 < 2", ["Tap ⟦1/⟧ twice, 1 < 2"]),
    ],
)
def test_what_a_reader_sees_is_the_work(markup, expected):
    assert sources("a.html", markup) == expected
    assert translated("a.html", markup) == markup


def test_tags_move_with_their_translated_attributes():
    page = "<p>A <a title='Tip'>red</a> <img alt=Car> car. Stay.</p>"
    texts = {"A ⟦1⟧red⟦/1⟧ ⟦2/⟧ car.": "⟦2/⟧ <Un> coche ⟦1⟧rojo⟦/1⟧.", "Tip": "L'a", "Car": 'a "b"'}
    assert translated("a.html", page, texts) == (
        "<p><img alt=\"a &quot;b&quot;\"> &lt;Un&gt; coche <a title='L&#x27;a'>rojo</a>. Stay.</p>"
    )


@pytest.mark.parametrize(
    "code",
    [
        "<?php echo $a->b; ?>",
        '<?PHP\n  if ($a > 1 && $b)  echo "<head><b>Hi</b>"; // it\'s\n?>',
        "<?php echo '<?xml?>', \"\\\"?>\"; /* ?> */ # it's ?>",
        "<?php echo <<<'END'\nit's <p> ?>\n  END; ?>",
        "<?= ['a' => 1]['a'] ?>",
        "<? echo $a->b ?>",
        '<%= a > b ? "yes" : "no" %>',
        "{% if a > b and c < d %}",
        '{{ name|default("Sir & Madam") }}',
        "{{{> raw}}}",
    ],
)
def test_a_templates_code_is_no_work_and_comes_back_as_it_was(code):
    page = (
        '@<html lang="@"><head>+</head><script@>go(@)</script><p class=@ @>HELLO @ YOU.<p>@'
        '<p>SEE <a href="@" title="TO @ &amp; BACK">IT</a>.<img alt=@><pre>ONE @\nTWO</pre>'
    )
    original = page.replace("+", "").replace("@", code)
    assert sources("a.html", original) == [
        *("HELLO ⟦1/⟧ YOU.", "SEE ⟦1⟧IT⟦/1⟧.", "TO ⟦1/⟧ & BACK", "ONE ⟦1/⟧", "TWO")
    ]
    done = translated("a.html", original, lambda text: text.replace("O", "Ö"), target_lang="de")
    declared = page.replace("O", "Ö").replace("+", '<meta charset="utf-8"/>')
    assert done == declared.replace("@", code)


def test_a_templates_values_may_move_but_not_its_conditions():
    page = "<p><?= $a ?> of {{ b }}<p><% if a %>On<% end %><?php unclosed($a->b);"
    texts = {"⟦1/⟧ of ⟦2/⟧": "⟦2/⟧ no ⟦1/⟧", "⟦1/⟧On⟦2/⟧⟦3/⟧": "⟦2/⟧An⟦1/⟧⟦3/⟧"}
    assert translated("a.html", page, texts) == (
        "<p>{{ b }} no <?= $a ?><p><% if a %>An<% end %><?php unclosed($a->b);"
    )


@pytest.mark.parametrize("opening", ["<a ", '<a b="c" ', "<!-- ", "</", "<?"])
def test_what_follows_a_tag_that_never_ends_is_unseen_and_kept(opening):
    rest = f"{opening}Hidden words " * 20_000
    assert sources("a.html", f"<p>Seen</p>{rest}") == ["Seen"]
    assert translated("a.html", f"<p>Seen</p>{rest}", str.upper) == f"<p>SEEN</p>{rest}"


def test_the_language_and_the_direction_are_set():
    page = '<html lang=en-US><body><p lang="en">Hi <i lang="fr">oui</i></p>'
    assert read("a.html", page).source_lang == "en-US"
    assert translated("a.html", page, target_lang="ar") == (
        '<html dir="rtl" lang="ar"><body><p lang="ar">Hi <i lang="fr">oui</i></p>'
    )
    assert translated("a.htm", "<html dir=rtl>Hi", target_lang="de") == (
        '<html lang="de" dir="ltr">Hi'
    )


def test_the_declared_encoding_is_read_and_kept():
    page = "<meta charset=iso-8859-1><p>“Café”</p>".encode("cp1252")
    assert written("a.html", page, {"“Café”": "é 茶"}).data.endswith(b"<p>\xe9 &#33590;</p>")
    undeclared = written("a.html", "<head></head><p>Tea", {"Tea": "Té"}).data
    assert lxml.html.fromstring(undeclared).text_content() == "Té"
    wrong = "<meta charset=utf-8><p>Café<p>Tea".encode("cp1252")
    mended = written("a.html", wrong, {"Tea": "Té"}, encoding="cp1252").data
    assert mended.decode("utf-8-sig").endswith("<p>Café<p>Té")


def test_a_real_page_has_all_its_text_translated_and_keeps_its_elements(shared_data):
    page = (shared_data / "documents" / "bears.html").read_bytes()
    before, after = (
        lxml.html.fromstring(each) for each in (page, written("a.html", page, str.upper).data)
    )
    assert after.text_content().split() == before.text_content().upper().split()
    assert [each.tag for each in after.iter()] == [each.tag for each in before.iter()]
    assert after.xpath("//@href") == before.xpath("//@href")
    assert after.xpath("//@summary") == ["USEFUL STATISTICS ABOUT WILD AND URBAN BEARS"]


PIECES = [
    *("<p>", "</p>", "<b>", "</b>", '<a title="Tip">', "</a>", "<br>", "<code>", "</code>"),
    *("<i translate=no>", "<u translate=yes>", "</u>", "</i>", "<!--c-->", '<img alt="Pic">'),
    *("Word", " ", "End. ", "&amp;", "⟦1⟧", "<svg>", "</svg>", "<pre>", "\n", "<?x?>"),
    *("<x-y>", "</x-y>", "<button>", "</button>", "<?php $a->b ?>", '<a title="A <%=a%>">'),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_soup_keeps_its_markup_when_its_text_changes(pieces):
    page = "<h1>Title</h1>" + "".join(pieces)
    result = written("a.html", page, str.swapcase)
    assert not result.warnings
    assert "".join(result.data.decode().lower().split()) == "".join(page.lower().split())
