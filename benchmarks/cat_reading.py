"""Peak memory and time of reading and writing back CAT files at the limits, beside lxml.

The files are synthetic: random words, just inside the limit on size or on elements. Each step runs
in a process of its own, and its memory includes the interpreter and the file's bytes.
"""

import argparse
import multiprocessing
import random
import resource
import string
import tempfile
import time
from contextlib import suppress
from io import BytesIO
from pathlib import Path

XLIFF = '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
UNIT = '<trans-unit id="{0}"><source>{1}</source><target>{2}</target></trans-unit>\n'
END = "</body></file></xliff>"
TU = '<tu><tuv xml:lang="en"><seg>{1}</seg></tuv><tuv xml:lang="de"><seg>{2}</seg></tuv></tu>\n'
# The head, a unit, the tail, the words in a text, and the most units.
FILES = {
    "XLIFF of sentences": (XLIFF, UNIT, END, 20, 1_666_000),
    "XLIFF of short texts": (XLIFF, UNIT, END, 3, 1_666_000),
    "TMX of sentences": ('<tmx><header srclang="en"/><body>', TU, "</body></tmx>", 20, 999_000),
    "XLIFF past the element limit": (XLIFF, UNIT, END, 2, 1_700_000),
}


def make(path, kind, share):
    head, unit, tail, length, units = FILES[kind]
    rng = random.Random(0)
    letters = string.ascii_lowercase + "ä"
    words = ["".join(rng.choices(letters, k=rng.randint(3, 8))) for _ in range(30_000)]
    with path.open("wb") as file:
        size = file.write(head.encode())
        for number in range(int(units * share)):
            texts = (" ".join(rng.choices(words, k=length)) for _ in range(2))
            size += file.write(unit.format(number, *texts).encode())
            if size > 199.9 * share * 2**20:
                break
        file.write(tail.encode())


def peer(data):
    from lxml import etree

    for _, unit in etree.iterparse(BytesIO(data), tag=("trans-unit", "tu")):
        "".join(unit.itertext())
        unit.clear()
        while unit.getprevious() is not None:
            del unit.getparent()[0]


def read(data):
    """Return the number of segments and a thousand of their records, or None if it is refused."""
    from gpal.errors import InputError
    from gpal.formats import read_file

    with suppress(InputError):
        records = read_file("job.xml", data).records
        return len(records), records[:1000]


def write(data, records):
    from gpal.formats import Deliverable, write_back

    assert not write_back("job.xml", data, [Deliverable(each, "Neu") for each in records]).warnings


def _measured(step, path, *arguments):
    data = path.read_bytes()
    wall, cpu = time.perf_counter(), time.process_time()
    result = step(data, *arguments)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return result, cpu, wall, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(*arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_measured, arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size")
    share = parser.parse_args().share
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.xml")
        for kind in FILES:
            make(path, kind, share)
            peer_cpu = measure(peer, path)[1]
            found, cpu, wall, memory = measure(read, path)
            writing = f"{measure(write, path, found[1])[3]:.0f}" if found else ""
            size = f"{path.stat().st_size / 2**20:.0f}"
            segments = f"{found[0]:,}" if found else "refused"
            times = f"{cpu:.1f} ({wall:.1f})", f"{cpu / peer_cpu:.1f}"
            rows.append([kind, size, segments, f"{memory:.0f}", *times, writing])

    # Imported last, since a child process starts with its parent's peak memory.
    from benchmarks.common import print_table

    headers = ["File", "MB", "Segments", "Reading, MB", "CPU (wall) seconds", "CPU ÷ lxml's"]
    print_table([*headers, "Writing back, MB"], rows)


if __name__ == "__main__":
    main()
