"""Small synthetic stand-ins for the five benchmarks, in their official formats, and a server for them.

Each sentence draws on one topic. A target keeps to one topic, and if it is changed, a share of its later
uses (its graded gold) moves to another. Nothing here is text or gold of the real benchmarks.
"""

import gzip
import io
import random
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SEMEVAL = {
    "semeval-english": ("semeval2020_ulscd_eng", "ccoha1", "ccoha2"),
    "semeval-german": ("semeval2020_ulscd_ger", "dta", "bznd"),
    "semeval-latin": ("semeval2020_ulscd_lat", "LatinISE1", "LatinISE2"),
    "semeval-swedish": ("semeval2020_ulscd_swe", "kubhist2a", "kubhist2b"),
}
TARGETS = {
    "semeval-english": "mouse_nn web_nn cloud_nn tweet_vb file_vb key_nn bread_nn river_nn sing_vb wall_nn",
    "semeval-german": "Maus Netz Essen Brücke surfen Fluß essen Wand größer Brot",  # Essen changes, essen not
    "semeval-latin": "mus rete nubes clavis cano panis flumen murus aqua luna",
    "semeval-swedish": "mus nät moln nyckel sjunga bröd älv vägg måne dörr",
    "diacr-ita": "topo rete nuvola chiave cantare pane fiume muro città luna",
}
CHANGED = {
    "semeval-english": 4,
    "semeval-german": 3,
    "semeval-latin": 6,
    "semeval-swedish": 2,
    "diacr-ita": 3,
}
BENCHMARKS = tuple(TARGETS)

_SYLLABLES = [consonant + vowel for consonant in "bdgklt" for vowel in "aeiou"]
_TOPICS = [[f"{a}{b}n" for b in _SYLLABLES[:20]] for a in _SYLLABLES[:10]]
_FUNCTION_WORDS = _SYLLABLES[-8:]


@dataclass(frozen=True)
class StandIn:
    """`periods` holds each period's sentences, as lists of lemmas."""

    targets: list[str]
    binary: dict[str, int]
    graded: dict[str, float]
    periods: tuple[list[list[str]], list[list[str]]]


def stand_in(benchmark, seed=0, sentences=1500):
    """Ten targets, in some ten tokens a sentence."""
    rng = random.Random(f"{benchmark} {seed}")
    targets, changed = TARGETS[benchmark].split(), CHANGED[benchmark]
    moved = [1 - index / 20 if index < changed else (index - changed) / 100 for index in range(len(targets))]

    def sentence(later):
        target = rng.randrange(len(targets))
        topic = _TOPICS[(target + 5) % 10 if later and rng.random() < moved[target] else target]
        words = rng.choices(topic, k=rng.randint(6, 9)) + rng.choices(_FUNCTION_WORDS, k=2)
        words += [targets[target]] * (rng.random() < 0.4 + target / 40)
        rng.shuffle(words)
        return words

    return StandIn(
        sorted(targets),
        {word: int(index < changed) for index, word in enumerate(targets)},
        {word: round(share, 2) for word, share in zip(targets, moved, strict=True)},
        tuple([sentence(later) for _ in range(sentences)] for later in (False, True)),
    )


def semeval_files(benchmark, seed=0, truth=True, sentences=1500):
    """The official archive's files, by their names inside its top folder."""
    data = stand_in(benchmark, seed, sentences)
    files = {"targets.txt": _lines(data.targets), "README.md": b"A synthetic stand-in.\n"}
    for number, (name, period) in enumerate(zip(SEMEVAL[benchmark][1:], data.periods, strict=True), 1):
        files[f"corpus{number}/lemma/{name}.txt.gz"] = _gzipped(map(" ".join, period))
        if benchmark == "semeval-english":
            tokens = (" ".join(word.partition("_")[0] for word in words) for words in period)
            files[f"corpus{number}/token/{name}.txt.gz"] = _gzipped(tokens)
    if truth:
        files["truth/binary.txt"] = _lines(f"{word}\t{data.binary[word]}" for word in data.targets)
        files["truth/graded.txt"] = _lines(f"{word}\t{data.graded[word]}" for word in data.targets)
    return files


def diacr_files(seed=0, sentences=1500):
    """`T0.txt.gz`, `T1.txt.gz` and `gold.txt`. Every third token is inflected, and so is not its lemma."""
    data = stand_in("diacr-ita", seed, sentences)
    files = {"gold.txt": _lines(f"{word} {data.binary[word]}" for word in data.targets)}
    for number, period in enumerate(data.periods):
        rows = []
        for words in period:
            for index, word in enumerate(words):
                tag = "DET" if word in _FUNCTION_WORDS else "NOUN"
                rows.append(f"{word}{'i' if index % 3 == 0 else ''}\t{tag}\t{word}")
            rows.append("")
        files[f"T{number}.txt.gz"] = _gzipped(rows[:-1])  # no blank line follows the last sentence
    return files


def zipped(files, top=""):
    """The bytes of a zip archive, the same every time."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(f"{top}/{name}" if top else name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_semeval_zip(benchmark, folder, **options):
    """Write the archive in `folder` under its official name, and return its path."""
    top = SEMEVAL[benchmark][0]
    write_files(folder, {f"{top}.zip": zipped(semeval_files(benchmark, **options), top)})
    return folder / f"{top}.zip"


def write_semeval_folder(benchmark, folder, **options):
    """Make `folder` what the archive's top folder is."""
    return write_files(folder, semeval_files(benchmark, **options))


def write_diacr(folder, **options):
    return write_files(folder, diacr_files(**options))


def write_all(corpora, **options):
    """Put all five in a project's `corpora/`, where their cards find them and download nothing."""
    for benchmark in SEMEVAL:
        write_semeval_zip(benchmark, corpora, **options)
    write_diacr(corpora / "diacr-ita", **options)


@dataclass(frozen=True)
class Reply:
    """With `cut`, the server announces the whole body but hangs up after this many bytes."""

    body: bytes = b""
    status: int = 200
    cut: int | None = None


@dataclass
class Server:
    url: str
    requests: list[str] = field(default_factory=list)
    agent: str = ""


@contextmanager
def serve(files):
    """Serve on a free loopback port, at `f"{server.url}/{name}"`.

    `files` maps a name to bytes, a `Reply`, or a list of those to give in turn, of which the last repeats.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.lstrip("/")
            reply = files.get(name, Reply(status=404))
            if isinstance(reply, list):
                reply = reply[min(server.requests.count(name), len(reply) - 1)]
            reply = Reply(reply) if isinstance(reply, bytes) else reply
            server.requests.append(name)
            server.agent = self.headers["User-Agent"]
            self.send_response(reply.status)
            self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            self.wfile.write(reply.body[: reply.cut])

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        server = Server(f"http://127.0.0.1:{http.server_port}")
        thread = threading.Thread(target=http.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield server
        finally:
            http.shutdown()
            thread.join()


def _lines(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def _gzipped(lines):
    return gzip.compress(_lines(lines), mtime=0)
