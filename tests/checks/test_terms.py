"""Finding a glossary's terms in sources and translations."""

import pytest

from gpal.checks import warnings_of
from gpal.checks.terms import Glossary
from gpal.checks.translation import Translation
from gpal.glossary import GlossaryEntry


def messages(terms, source, target, language):
    translation = Translation(source, target, "", "en", language)
    found = warnings_of(translation, ["glossary"], Glossary(terms, "en", language))
    return [warning.message for warning in found]


@pytest.mark.parametrize(
    ("language", "terms", "source", "marked"),
    [
        (
            "en",
            ["file", "file system"],
            "FILE-systems, files, a profile",
            ["FILE-systems", "files"],
        ),
        ("en", ["hard disk", "1"], "A ⟦1⟧hard⟦/1⟧ disk", ["hard⟦/1⟧ disk"]),
        ("en", ["C++", "user"], "The user’s C and C++", ["user", "C++"]),
        (None, ["invoice"], "Two invoices", ["invoices"]),
        ("fr", ["école"], "L’E\u0301COLE", ["E\u0301COLE"]),
        ("ru", ["папка"], "В папках", ["папках"]),
        ("uk", ["тека"], "Дві теки", ["теки"]),
        ("tr", ["ışık"], "IŞIK", ["IŞIK"]),
        ("zh", ["文件", "文件夹"], "打开文件夹和文件", ["文件夹", "文件"]),
        ("ja", ["ガイド"], "このｶﾞｲﾄﾞを", ["ｶﾞｲﾄﾞ"]),
        ("ko", ["파일"], "파일을 여세요", ["파일"]),
        ("th", ["ไฟล์"], "เปิดไฟล์นี้", ["ไฟล์"]),
    ],
)
def test_the_longest_term_is_found_in_any_case_and_form(language, terms, source, marked):
    glossary = Glossary([GlossaryEntry(term, "x") for term in terms], language)
    assert [source[m.start : m.end] for m in glossary.mentions(source)] == marked


@pytest.mark.parametrize(
    ("language", "term", "good", "bad"),
    [
        ("de", "Buch", "Die Bücher", "Der Band"),
        ("de", "Buch", "Das Handbuch", "Das Heft"),
        ("es", "libro rojo", "Los libros rojos", "El libro azul"),
        ("pl", "książka", "Czytam książkę", "Czytam tom"),
        ("ar", "كتاب", "اقرأ بالكتاب", "اقرأ المجلد"),
        ("he", "ספר", "קרא בספר", "קרא בכרך"),
        ("zh", "图书", "这些图书", "书和图"),
        ("ko", "도서", "도서를 읽다", "책을 읽다"),
    ],
)
def test_a_translation_may_be_inflected_or_compounded(language, term, good, bad):
    terms = [GlossaryEntry("book", term)]
    assert messages(terms, "Books", good, language) == []
    assert messages(terms, "Books", bad, language) == [
        f"The glossary translates “book” as “{term}”."
    ]
    assert messages(terms, "A {book}", bad, language) == []


def test_a_forbidden_word_is_warned_of_unless_an_approved_term_holds_it():
    terms = [
        *(GlossaryEntry("email", "correo electrónico"), GlossaryEntry("email", "mensaje")),
        *(GlossaryEntry("email", "correo", True), GlossaryEntry("", "clicar", True)),
    ]
    assert messages(terms, "Email", "Correos electrónicos", "es") == []
    assert messages(terms, "Post", "Correo", "es") == []
    assert messages(terms, "Email", "Mensaje o CORREOS", "es") == ["“correo” is a forbidden term."]
    assert messages(terms, "Click", "Clicar", "es") == ["“clicar” is a forbidden term."]


def test_a_forbidden_form_of_the_approved_word_is_told_apart():
    terms = [GlossaryEntry("accounts", "Konten"), GlossaryEntry("accounts", "Konte", True)]
    assert messages(terms, "Accounts", "Konten", "de") == []
    assert messages(terms, "Accounts", "Konte", "de")[0] == "“Konte” is a forbidden term."


@pytest.mark.parametrize(
    ("language", "term", "good", "bad"),
    [
        ("ja", "保存する", "保存しないでください", "保管します"),
        ("ja", "動く", "動きません", "自動停止"),
        ("ja", "読み込む", "読み込んでいます", "書き込んでいます"),
        ("ja", "新しい", "新しく作る", "古いもの"),
        ("ko", "저장하다", "저장합니다", "보관합니다"),
        ("ko", "바꾸다", "바꿔 주세요", "고쳐 주세요"),
        ("fi", "katu", "Kadun nimi", "Tien nimi"),
        ("fi", "lippu", "Lipun hinta", "Matkan hinta"),
        ("fi", "hammas", "Hampaan väri", "Kynnen väri"),
        ("fi", "vesi", "Veden lämpö", "Ilman lämpö"),
        ("et", "tuba", "Toa uks", "Maja uks"),
        ("pl", "okno", "Lista okien", "Lista drzwi"),
        ("cs", "ruka", "V ruce", "V noze"),
        ("ru", "замок", "Без замка", "Без ключа"),
        ("tr", "kitap", "Kitabı aç", "Dergiyi aç"),
        ("hu", "bokor", "A bokrok", "A fák"),
        ("es", "cerrar", "Cierre la tapa", "Abra la tapa"),
        ("de", "ausschalten", "Schalten Sie es aus", "Machen Sie es aus"),
        ("de", "Netzkabel", "Das Netz-Kabel", "Die Leitung"),
        ("de", "E-Mail", "Per Email", "Per Post"),
        ("de", "Fenster", "⟦1⟧F⟦/1⟧enster", "⟦1⟧T⟦/1⟧üren"),
        ("de", "Fenster", "Alle Fe&nster", "Alle &Türen"),
        ("de", "Größe", "Die Gr&ouml;&szlig;e", '<a title="Größe">Das Maß</a>'),
        ("ar", "جهاز", "كل الأجهزة", "كل الآلات"),
        ("he", "קובץ", "כל הקבצים", "כל המסמכים"),
        ("cy", "cadair", "Y gadair", "Y bwrdd"),
        ("sw", "kitabu", "Vitabu vyote", "Magazeti yote"),
    ],
)
def test_a_translation_may_change_its_stem(language, term, good, bad):
    assert messages([GlossaryEntry("thing", term)], "Thing", good, language) == []
    assert messages([GlossaryEntry("thing", term)], "Thing", bad, language)


@pytest.mark.parametrize(
    ("language", "term", "form", "other"),
    [
        ("es", "contador", "Dos contadores", "Sin contar"),
        ("es", "orden", "Las órdenes", "El ordenador"),
        ("es", "puerto", "Los puertos", "La puerta"),
        ("es", "clicar", "Ha clicado", "Un clic"),
        ("pt", "computador", "Os computadores", "Computar"),
        ("fr", "utilisateur", "Les utilisateurs", "Son utilisation"),
        ("it", "stampante", "Le stampanti", "La stampa"),
        ("de", "Rechner", "Des Rechners", "Wir rechnen"),
        ("de", "Druck", "Des Drucks", "Der Drucker"),
        ("de", "Auto", "Zwei Autos", "Der Autor"),
        ("de", "Mail", "Zwei Mails", "Eine E-Mail"),
        ("de", "Web Seite", "Die Web Seite", "Die Web-Seite"),
        ("en", "setting", "Two settings", "Set it"),
        ("ja", "プリンタ", "プリンタを使う", "プリンターを使う"),
    ],
)
def test_a_forbidden_word_is_not_found_in_its_relatives(language, term, form, other):
    terms = [GlossaryEntry("", term, True)]
    assert messages(terms, "Thing", form, language) == [f"“{term}” is a forbidden term."]
    assert messages(terms, "Thing", other, language) == []


@pytest.mark.parametrize(
    ("term", "source", "marked"),
    [
        ("check", "A check-in, a re\u2011check and a check - or two", ["check"]),
        ("set-up", "Set up the set-up", ["set-up"]),
        ("window", "~Window, Wi&ndow, W_indow, Wi&amp;ndow, my_window_id", None),
        ("R&D", "The R&D on Mill Rd", ["R&D"]),
        ("IT", "It is IT, is it?", ["IT"]),
        ("link", '<a class="link">{link}</a> www.a.example/link links', ["links"]),
    ],
)
def test_hyphens_access_keys_and_markup_in_a_source(term, source, marked):
    found = [
        source[m.start : m.end] for m in Glossary([GlossaryEntry(term, "x")], "en").mentions(source)
    ]
    assert found == (marked or ["Window", "Wi&ndow", "W_indow", "Wi&amp;ndow"])


def test_a_name_that_is_not_to_be_translated_stays_whole():
    terms = [GlossaryEntry("Red Kite", "Red Kite"), GlossaryEntry("Notes", "Notes")]
    assert messages(terms, "In Red Kite", "Red Kitessa", "fi") == []
    assert messages(terms, "A red kite, and a Note", "Ein roter Drachen, eine Notiz", "de") == []
    for wrong in ("Roter Milan", "Kite Red"):
        assert messages(terms, "Red Kite", wrong, "de") == ["“Red Kite” is not to be translated."]


@pytest.mark.parametrize(
    ("text", "count"),
    [("easy share kit!", 0), ("Open the easy share kit", 1), ("easy tool kit", 1), ("O&ptions", 0)],
)
def test_a_text_that_is_only_a_kept_term_is_not_untranslated(text, count):
    glossary = Glossary([GlossaryEntry("easy share kit", "easy share kit")], "en", "de")
    found = warnings_of(Translation(text, text, "", "en", "de"), ["untranslated"], glossary)
    assert len(found) == count


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("tr", "Yavaş yavaş çevirin", 0),
        ("bn-IN", "আস্তে আস্তে ঘোরান", 0),
        ("it", "Gira piano piano", 0),
        ("de", "Sie können Fragen fragen", 0),
        ("it", "Gira la la leva", 1),
        ("de", "Gut. Mit mit uns", 1),
    ],
)
def test_grammar_may_double_a_word(language, text, count):
    translation = Translation("Turn it", text, "", "en", language)
    assert len(warnings_of(translation, ["doubled-words"], Glossary())) == count
