"""lexshift beside gensim's fastest mode, with the paper's settings. Run nothing else meanwhile.

python benchmarks/speed.py FOLDER   # in SemEval's layout
"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import FIVE_MODELS, hardware, label, seconds, show
from gensim.models import Word2Vec
from threadpoolctl import threadpool_info, threadpool_limits

from lexshift.corpus import Corpus
from lexshift.corpus.builder import Passage, encode
from lexshift.corpus.read import build_corpus
from lexshift.engine.settings import Settings
from lexshift.kernels.sampling import draw_batch
from lexshift.models import MODELS, OP
from lexshift.models.vocabulary import Vocabulary
from lexshift.readers.options import Reading
from lexshift.readers.wordlists import read_words


def gensim_seconds(corpus: Corpus, files: list[Path], *, skip_gram: bool, workers: int = 1) -> float:
    """Training alone, one model a period, on the very words that `OP` trains on."""
    paper, total = OP(), 0.0
    vocabulary = Vocabulary.select(corpus, (), paper.min_count, None)
    for period, file in enumerate(files):
        model = Word2Vec(
            vector_size=paper.dim, window=paper.window, negative=paper.negatives, sample=paper.sampling,
            sg=int(skip_gram), min_count=1, workers=workers,
        )  # fmt: skip
        used = vocabulary.used_in(period)
        model.build_vocab_from_freq(
            {corpus.words[word]: int(n) for word, n in zip(used.ids, used.counts[period], strict=True)}
        )
        arguments = {
            "corpus_file": str(file),
            "total_words": len(corpus.tokens(period)),
            "epochs": paper.epochs,
        }
        total += seconds(model.train, **arguments)
    return total


def useful_flops(corpus: Corpus) -> tuple[float, float]:
    """Of `OP` with skip-gram and with CBOW: padding and discarded results do not count."""
    paper, positions, pairs = OP(), 0, 0
    vocabulary = Vocabulary.select(corpus, (), paper.min_count, None)
    for period in range(len(corpus.periods)):
        used = vocabulary.used_in(period)
        lexicon = paper._lexicons(used, {period: used.rows})[period]
        batch = draw_batch(
            corpus.tokens(period), corpus.offsets(period), lexicon, paper.window, paper.negatives, 0
        )
        positions += len(batch.inputs)
        pairs += int(np.diff(batch.windows).sum()) - len(batch.inputs)
    step = 6 * (1 + paper.negatives)  # a score and two updates, each a multiply and an add
    per_epoch = pairs * step, positions * step + 2 * pairs
    return per_epoch[0] * paper.dim * paper.epochs, per_epoch[1] * paper.dim * paper.epochs


def sgemm_rate() -> float:
    matrix = np.random.default_rng(0).random((2048, 2048), np.float32)
    return 2 * 2048**3 / min(seconds(lambda: matrix @ matrix) for _ in range(10))


def load_compiled_code(folder: Path) -> None:
    sentences = [["a", "b", "c"]] * 20
    corpus = encode([Passage("1", "", sentences), Passage("2", "", sentences)], folder)
    for model in (*(MODELS[name]() for name in FIVE_MODELS), OP(architecture="cbow")):
        model.fit(corpus)


def main(source: Path, folder: Path) -> None:
    archives = sorted(source.glob("corpus[12]/lemma/*.gz"))
    files = [folder / f"{period}.txt" for period in range(len(archives))]
    for archive, file in zip(archives, files, strict=True):
        file.write_bytes(gzip.decompress(archive.read_bytes()))  # gensim's corpus_file reads plain text only
    targets = read_words(source / "targets.txt")
    load_compiled_code(folder / "warm-up")
    sgemm = sgemm_rate()
    show(hardware(), f"BLAS for {threadpool_info()[0]['architecture']}", f"sgemm {sgemm / 1e9:.0f} GFLOP/s")

    times = {"reading": seconds(build_corpus, archives, folder / "corpus", Reading(tokenized=True))}
    corpus, one_run = Corpus(folder / "corpus"), Settings(runs=1)
    for name in FIVE_MODELS:
        times[name] = seconds(label, corpus, targets, one_run, name, folder / "runs")
    times["text to labels, five models"] = sum(times.values())
    times["dwe, counting included"] = seconds(
        label, Corpus(corpus.path), targets, one_run, "dwe", folder / "alone"
    )
    reference = gensim_seconds(corpus, files, skip_gram=True)
    show("step", "s", "share of gensim's skip-gram")
    for name, elapsed in times.items():
        show(name, elapsed, elapsed / reference)

    show("one core", "lexshift s", "gensim s", "speed-up", "GFLOP/s", "share of sgemm")
    theirs = reference, gensim_seconds(corpus, files, skip_gram=False)
    for architecture, gensim, flops in zip(("skip-gram", "cbow"), theirs, useful_flops(corpus), strict=True):
        ours = seconds(OP(architecture=architecture).fit, corpus)
        show(architecture, ours, gensim, gensim / ours, flops / ours / 1e9, flops / ours / sgemm)

    show("two cores, skip-gram", "s a run", "speed-up")
    two_workers = gensim_seconds(corpus, files, skip_gram=True, workers=2)
    threads = seconds(OP(threads=2).fit, corpus)
    spread = seconds(label, corpus, targets, Settings(runs=2), "op", folder / "spread", workers=2) / 2
    for name, elapsed in (
        ("gensim, two workers", two_workers),
        ("two threads", threads),
        ("two runs at once", spread),
    ):
        show(name, elapsed, two_workers / elapsed)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(1):
        main(Path(sys.argv[1]), Path(temporary))
