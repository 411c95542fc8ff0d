"""Reading and translating small text documents. Their sentences are model-written."""

from gpal.formats import Deliverable, read_file, write_back


def read(name, content, **how):
    return read_file(name, content.encode() if isinstance(content, str) else content, **how)


def sources(name, content, **how):
    return [record.source for record in read(name, content, **how).records]


def written(name, content, texts=None, **how):
    """`texts` is a function of the source, or the translations by their sources."""
    file = read(name, content, **how)
    translate = texts if callable(texts) else (texts or {}).get
    job = [Deliverable(record, translate(record.source)) for record in file.records]
    return write_back(name, file.original, job, how.get("source_lang"), how.get("target_lang"))


def translated(name, content, texts=None, **how):
    return written(name, content, texts, **how).data.decode()
