"""New TMX 1.4 and XLIFF 1.2 files, from a job's segments."""

from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from itertools import groupby
from xml.sax.saxutils import escape, quoteattr

from gpal.errors import InputError
from gpal.formats.cat.inline.placeholders import nest, other_half, split
from gpal.formats.cat.multilingual import language_code
from gpal.formats.cat.segments import TargetState, UniqueIds
from gpal.formats.cat.tmx import MAX_LENGTH
from gpal.formats.cat.writing import MENDED_NOTE, Deliverable, about, legal
from gpal.formats.cat.xliff.standard import REJECTED, STATE_NAMES
from gpal.formats.records import Written
from gpal.tags import PLACEHOLDER
from gpal.version import __version__

# The opening, closing and standalone forms of a code.
_TMX_CODES = ('<bpt i="{0}" x="{0}"/>', '<ept i="{0}"/>', '<ph x="{0}"/>')
_XLIFF_CODES = ('<g id="{0}">', "</g>", '<x id="{0}"/>')


def write_bilingual(
    extension: str, job: Iterable[Deliverable], source_lang: str | None, target_lang: str | None
) -> Written:
    """Return a TMX of the job's usable translations, or an XLIFF of all its segments."""
    write = WRITERS.get(extension.lower())
    if write is None:
        raise InputError(f"“{extension}” is not a type that gpal creates: {', '.join(WRITERS)}.")
    languages = language_code("source", source_lang), language_code("target", target_lang)
    warnings: list[str] = []
    written = BytesIO()
    written.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    written.writelines(f"{line}\n".encode() for line in write(list(job), *languages, warnings))
    return Written(written.getvalue(), warnings)


def _tmx(job: list[Deliverable], source: str, target: str, warnings: list[str]) -> Iterator[str]:
    if not (usable := [each for each in job if each.is_usable]):
        raise InputError("A TMX holds finished translations, and nothing is post-edited yet.")
    yield '<tmx version="1.4">'
    yield (
        f'  <header creationtool="gpal" creationtoolversion="{__version__}" segtype="sentence" '
        f'o-tmf="gpal" adminlang="en" srclang="{source}" datatype="unknown"/>'
    )
    yield "  <body>"
    unique = UniqueIds()
    for each in usable:
        record, texts = each.record, _texts(each, _TMX_CODES, warnings)
        yield f"    <tu tuid={_quoted(unique(record.id))}>"
        if record.note:
            yield f"      <note>{escape(legal(record.note)[0])}</note>"
        if record.max_length:
            yield f'      <prop type="{MAX_LENGTH}">{record.max_length}</prop>'
        for language, text in zip((source, target), texts, strict=True):
            yield f'      <tuv xml:lang="{language}"><seg>{text}</seg></tuv>'
        yield "    </tu>"
    yield "  </body>\n</tmx>"


def _xliff(job: list[Deliverable], source: str, target: str, warnings: list[str]) -> Iterator[str]:
    if not job:
        raise InputError("There are no segments to write.")
    yield '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    unique = UniqueIds()
    for document, members in groupby(job, key=lambda each: each.record.document):
        yield (
            f'  <file original={_quoted(document or "")} datatype="plaintext" '
            f'source-language="{source}" target-language="{target}">\n    <body>'
        )
        for each in members:
            yield from _unit(unique(each.record.id), each, *_texts(each, _XLIFF_CODES, warnings))
        yield "    </body>\n  </file>"
    yield "</xliff>"


def _unit(id: str, segment: Deliverable, source: str, target: str) -> Iterator[str]:
    record, text, state = segment
    attributes = f' maxwidth="{record.max_length}" size-unit="char"' if record.max_length else ""
    attributes += ' approved="yes"' * (text is not None and state is TargetState.APPROVED)
    yield f'      <trans-unit id={_quoted(id)}{attributes} xml:space="preserve">'
    yield f"        <source>{source}</source>"
    if text is not None:
        qualifier = f' state-qualifier="{REJECTED}"' * (state is TargetState.REJECTED)
        yield f'        <target state="{STATE_NAMES[state]}"{qualifier}>{target}</target>'
    elif record.mts:
        match = record.match
        origin = "mt-suggestion" if not match else "fuzzy-match" if match < 100 else "exact-match"
        unedited = f'state="needs-review-translation" state-qualifier="{origin}"'
        yield f"        <target {unedited}>{target}</target>"
        if match:
            quality = f'match-quality="{match:g}"'
            yield f"        <alt-trans {quality}><target>{target}</target></alt-trans>"
    if record.note:
        yield f"        <note>{escape(legal(record.note)[0])}</note>"
    yield "      </trans-unit>"


WRITERS = {".tmx": _tmx, ".xlf": _xliff, ".xliff": _xliff}


def _texts(segment: Deliverable, forms: tuple[str, str, str], warnings: list[str]) -> list[str]:
    """Return the source and the translation or MT as XML, and warn of what had to change."""
    record = segment.record
    known = {*PLACEHOLDER.findall(record.source + record.mt), *record.tags}
    texts, notes = [], []
    for given in (record.source, record.mt if segment.text is None else segment.text):
        text, replaced = legal(given)
        pieces = nest(split(text, known.__contains__))
        notes += replaced if "".join(pieces) == text else [*replaced, MENDED_NOTE]
        texts.append("".join(_xml(piece, forms, record.tags) for piece in pieces))
    if notes:
        warnings.append(f"In {about(record.id, notes)}")
    return texts


def _xml(piece: str, forms: tuple[str, str, str], tags: Mapping[str, str]) -> str:
    if not PLACEHOLDER.fullmatch(piece):
        return escape(piece, {"\r": "&#13;"})
    if PLACEHOLDER.fullmatch(tags.get(piece, "")):
        return tags[piece]  # text that only looked like a placeholder
    opening, closing, standalone = forms
    form = closing if piece.startswith("⟦/") else opening if other_half(piece) else standalone
    return form.format(piece.strip("⟦/⟧"))


def _quoted(value: str) -> str:
    return quoteattr(legal(value)[0].strip())
