"""Words with people's senses, in the usage layout: `python benchmarks/sense_sets.py DATA OUT SET...`.

A SET is `english-dev`, `english-test`, or `elexis-` with a language's code. Each word has a random sample of
its uses, so its senses are as uneven as in text. `definitions.tsv` has a dictionary's definition of each one.
The English senses are Oxford's, whose text is not public. Each gets the definition of the WordNet sense that
most of its uses have in SemCor, from Debian's `wordnet-base` and `wordnet-sense-index`.
"""

import sys
import tarfile
from collections import Counter, defaultdict
from pathlib import Path

from contrasts import lot, table, write
from labelled import Words, brown_masc, elexis

sys.path.append(str(Path(__file__).parents[1] / "scripts" / "tuning"))

import oxford
import sentences
from wordnet import WordNet

USES = {"english-dev": (40, 100), "english-test": (60, 60), "elexis": (16, 60)}  # the fewest and the most
MOST_WORDS = 100


def english_definitions(data: Path) -> dict[str, str]:
    wordnet, found = WordNet(), defaultdict(Counter)
    fine = list(sentences.semcor(data / "semcor" / "semcor-3.0.tar.gz", wordnet))
    coarse = oxford.labelled_sentences(data / "senses-en" / "semcor-masc-noad.tar.gz")["semcor"]
    for word in (word for words in oxford.with_coarse_senses(fine, coarse) for word in words):
        if word.coarse and word.sense is not None:
            found[word.coarse][wordnet.synsets[word.sense].definition] += 1
    return {sense: own.most_common(1)[0][0] for sense, own in found.items()}


def elexis_definitions(data: Path, language: str) -> dict[str, str]:
    with tarfile.open(data / "elexis-wsd" / "elexis-wsd.tar.xz") as archive:
        lines = (
            archive.extractfile(f"./elexis-wsd-{language}_sense-inventory.tsv").read().decode().split("\n")
        )
    return {cells[2]: cells[3] for line in lines if len(cells := line.split("\t")) == 4}


def make(folder: Path, words: Words, definitions: dict[str, str], fewest: int, most: int) -> None:
    samples, defined = {}, [("word", "cluster", "definition")]
    for (lemma, _), uses in sorted(words.items(), key=lambda item: lot(" ".join(item[0]))):
        uses = sorted({use.text: use for use in uses}.values(), key=lambda use: lot(use.text))[:most]
        if len(uses) >= fewest and lemma.isalpha() and len(samples) < MOST_WORDS:
            sides = [lot(use.text) % 2 if use.side is None else use.side for use in uses]
            own = [[use for use, side in zip(uses, sides, strict=True) if side == at] for at in (0, 1)]
            if all(own):
                samples.setdefault(lemma, own)
    write(folder, samples, {})
    for lemma, sides in samples.items():
        senses = sorted({use.sense for own in sides for use in own})
        rows = [
            (f"{lemma}-{period}-{number}", senses.index(use.sense))
            for period, own in enumerate(sides, 1)
            for number, use in enumerate(own)
        ]
        table(folder / "clusters" / f"{lemma}.csv", [("identifier", "cluster"), *rows])
        defined += [(lemma, at, definitions[own]) for at, own in enumerate(senses) if own in definitions]
    table(folder / "definitions.tsv", defined)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    data, out = map(Path, sys.argv[1:3])
    for name in sys.argv[3:]:
        source, _, part = name.partition("-")
        if source == "english":
            make(out / name, brown_masc(data, part), english_definitions(data), *USES[name])
        else:
            make(out / name, elexis(data, part), elexis_definitions(data, part), *USES[source])
