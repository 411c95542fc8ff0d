"""Accepting a Word document's tracked changes."""

import re

from gpal.formats.documents.office.elements import Element, children, replaced

_TRACKED = re.compile(r"<w:(?:ins|del|moveFrom|moveTo|cellIns|cellDel|[a-zA-Z]+Change)\s")
_TRACES = re.compile(
    r"</?w:(?:ins|del|moveTo|moveFrom|cellIns|cellDel|cellMerge"
    r"|(?:move|customXml)(?:Ins|Del|Move)?(?:From|To)?Range(?:Start|End))(?=[\s/>])[^>]*>"
)
_DELETED = re.compile(r"<w:(?:del|moveFrom|cellDel)\s")


def has_changes(xml: str) -> bool:
    return bool(_TRACKED.search(xml))


def accepted(xml: str) -> str:
    """Return a part as it is once all its changes are accepted."""
    xml = replaced(xml, "w:[a-zA-Z]+Change", lambda _: "")
    return _TRACES.sub("", _without_deleted(xml))


def _without_deleted(xml: str) -> str:
    """Remove deleted text, rows and cells. A paragraph whose mark is deleted joins the next."""
    if not _DELETED.search(xml):
        return xml

    def kept(element: Element) -> str:
        if element.name in ("w:del", "w:moveFrom"):
            # An empty one marks the paragraph or the row whose properties it is in.
            return "" if element.inner.strip() else element.xml
        if not _DELETED.search(element.inner):
            return element.xml
        if element.name != "w:tbl" and _DELETED.search(_properties(element)):
            return ""
        inner = _without_deleted(element.inner)
        is_empty = element.name == "w:tbl" and "</w:tr>" not in inner
        return "" if is_empty else element.holding(inner)

    return _joined(replaced(xml, "w:(?:del|moveFrom|tbl|tr|tc)", kept))


def _joined(xml: str) -> str:
    """Join each paragraph whose mark is deleted to a paragraph that directly follows it."""
    if not _DELETED.search(xml):
        return xml
    parts: list[str] = []
    waiting: list[Element] = []

    def marked(paragraph: Element) -> str:
        waiting.append(paragraph)
        return "\0"

    between = replaced(xml, "w:p", marked).split("\0")
    carried: list[str] = []
    for paragraph, after in zip(waiting, between[1:], strict=True):
        properties = _properties(paragraph)
        carried.append(_joined(paragraph.inner.replace(properties, "", 1)))
        if _DELETED.search(properties) and not re.search(r"</|<w:(?:tbl|sdt|sectPr)\b", after):
            carried.append(after)  # at most the ends of ranges, which a paragraph may hold
            continue
        parts += [paragraph.holding(_TRACES.sub("", properties) + "".join(carried)), after]
        carried.clear()
    return between[0] + "".join(parts + carried)


def _properties(element: Element) -> str:
    first = (each for each, _ in zip(children(element.inner), range(2), strict=False))
    return next((each.xml for each in first if each.name == f"{element.name}Pr"), "")
