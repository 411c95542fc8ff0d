import pytest
import srt
import webvtt

from gpal.errors import InputError
from tests.formats.documents.text.samples import sources, translated

SRT = (
    "1\r\n00:00:01,000 --> 00:00:02,000 X1:5\r\n{\\an8}<i>Wait.\r\nNow!</i>\r\n\r\n"
    "2\r\n00:00:03,000 --> 00:00:04,000\r\nA <b>big</b> one & <Enter>\r\n"
    "3\r\n00:00:05,000 --> 00:00:06,000\r\n1984\r\n"
)
VTT = (
    "WEBVTT\nLanguage: en\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 line:0\n"
    "<v Ana>Tom &amp; <c.loud>Jo</c>\n\nNOTE leave\nthis\n\n"
    "00:03.000 --> 00:04.000\nGo <00:03.500>on\n"
)


def test_only_the_text_of_cues_changes():
    assert sources("a.srt", SRT) == ["Wait.\nNow!", "A ⟦1⟧big⟦/1⟧ one & <Enter>"]
    assert translated("a.srt", SRT) == SRT
    assert translated("a.srt", SRT, {"Wait.\nNow!": "Ya\n¡Ya!"}) == SRT.replace(
        "Wait.\r\nNow!", "Ya\r\n¡Ya!"
    )
    assert sources("a.vtt", VTT) == ["Tom & ⟦1⟧Jo⟦/1⟧", "Go ⟦1/⟧on"]
    done = translated("a.vtt", VTT, {"Tom & ⟦1⟧Jo⟦/1⟧": "⟦1⟧Jo⟦/1⟧ <3"}, target_lang="es")
    assert done == VTT.replace(": en", ": es").replace(
        "Tom &amp; <c.loud>Jo</c>", "<c.loud>Jo</c> &lt;3"
    )


@pytest.mark.parametrize("text", ["a\n\n \nb", "a\n\n7\n00:00:09,000 --> 00:00:10,000\nb", "--->"])
def test_no_translation_adds_or_ends_a_cue(text):
    cues = list(srt.parse(done := translated("a.srt", SRT, lambda _: text)))
    assert [cue.start.seconds for cue in cues] == [1, 3, 5] and done.count("-->") == 3
    assert len(sources("a.srt", done.replace("→", "x→"))) == 2
    captions = webvtt.from_string(translated("a.vtt", VTT, lambda _: text))
    assert len(captions) == 2 and captions[1].text.startswith(text[0])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.srt", SRT.replace("03,000 -->", "03,000 ->"), "line 7: .* where a time code should"),
        ("a.srt", "Just prose.", "line 1: “Just prose.” stands where"),
        ("a.vtt", SRT, "line 1: a WebVTT file begins with WEBVTT"),
        ("a.vtt", VTT + "\nLost words\n", "line 17: “Lost words” is in no cue"),
        ("a.vtt", VTT.replace("00:01.000 -->", "00:01.000 ->"), "line 8: .* where a time code"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(name, content, message):
    with pytest.raises(InputError, match=f"{name}, {message}"):
        sources(name, content)


def test_real_captions_keep_their_times(shared_data):
    content = (shared_data / "documents" / "captions.en.vtt").read_text()
    before, after = map(webvtt.from_string, (content, translated("a.vtt", content, str.upper)))
    assert [(c.identifier, c.start, c.end, c.text.upper()) for c in before] == [
        (c.identifier, c.start, c.end, c.text) for c in after
    ]


def test_a_line_of_spaces_may_open_a_cue_as_in_youtubes_captions():
    content = "WEBVTT\n\n00:01.000 --> 00:02.000\n \nHello\n\n00:02.000 --> 00:03.000\nBye\n \n"
    assert translated("a.vtt", content, str.upper) == content.upper()
