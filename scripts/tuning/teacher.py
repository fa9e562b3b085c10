"""Tune a teacher: a network that need not ship, which learns from the labelled uses."""

import zipfile
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace

import citations
import cited
import elexis
import oxford
import sentences
import swedish
import torch
from definitions import Definitions, described
from inventory import Inventory
from labelled import unmet_lemmas
from lesson import Lesson
from network import Network
from noise import labelled_passages
from packing import packed_passages
from pair_sets import SETS
from sentences import Sentence
from training import kept, report, train
from wordnet import WordNet

DIMENSIONS = 128
_HEAD_SENTENCES = 2500


def tune(name: str, data: Path, work: Path, settings: SimpleNamespace) -> None:
    wordnet, inventory, groups = kept(work / "labelled.pickle", lambda: _labelled(data, settings.words))
    if settings.dictionaries:
        groups = [own for own in groups if own[0][0].dictionary in settings.dictionaries]
    uses = sum(word.is_labelled for group in groups for words in group for word in words)
    report({"sentences": sum(map(len, groups)), "uses": uses})
    machine = {"numbers": settings.numbers, "device": settings.device}
    readers = (Network(**own, **machine) for own in settings.definitions_by)
    vectors = kept(work / "definitions.pickle", lambda: described(inventory, wordnet, *readers))
    torch.manual_seed(settings.seed)
    network = Network(**settings.network, **machine)
    network.thaw(settings.frozen, settings.rank)
    lesson = Lesson(network, groups, inventory, Definitions(vectors, wordnet), settings)
    train(lesson, network, settings, work / f"{name}-layers.pt")
    network.write(work / f"{name}.npz", _head(lesson, network, settings))


def reported_lemmas(data: Path) -> set[str]:
    """The lemmas that no label may name, so that the benchmarks stay tests."""
    lists = [*data.glob("semeval-gold/*/targets.txt"), data / "diacr-ita-gold/targets.txt"]
    lemmas = {word for file in lists for word in file.read_text("utf-8").split()}
    with zipfile.ZipFile(data / "dwug-en/dwug_en.zip") as archive:
        lemmas |= {Path(name).parent.name for name in archive.namelist() if name.endswith("uses.csv")}
    lemmas |= {pair.lemma for name in ("es-dev", "es-test") for pair in SETS[name](data)}
    plain = {lemma.partition("_")[0].lower() for lemma in lemmas}
    return plain | unmet_lemmas(data, "test") | unmet_lemmas(data, "dev")


def _labelled(data: Path, words: dict[str, int]) -> tuple[WordNet, Inventory, list[list[Sentence]]]:
    """So many words of each source, in groups of sentences that are to be met together."""
    left_out, inventory = reported_lemmas(data), Inventory(wordnet := WordNet())
    coarse = oxford.labelled_sentences(data / "senses-en/semcor-masc-noad.tar.gz")
    semcor = list(sentences.semcor(data / "semcor/semcor-3.0.tar.gz", wordnet))
    ambiguous = {w.lemma for own in semcor for w in own if len(wordnet.senses.get(w.lemma, ())) > 1}
    fine = [*oxford.with_coarse_senses(semcor, coarse["semcor"]), *sentences.examples(wordnet, ambiguous)]
    sources = [
        (fine, words["wordnet"]),
        (coarse["masc"], words["masc"]),
        (list(sentences.glosses(wordnet, ambiguous)), words["glosses"]),
    ]
    for language in elexis.LANGUAGES:
        own = elexis.labelled_sentences(data / "elexis-wsd/elexis-wsd.tar.xz", language, inventory)
        sources.append((own, words["elexis"]))
    groups = swedish.groups(data)
    for source, size in sources:
        parts = [part for own in source for part in sentences.in_parts(sentences.without(own, left_out))]
        groups += [[own] for own in sentences.richest(parts, sentences.sense_weights(parts, inventory), size)]
    for dictionary, own in (
        ("wiktionary-en", citations.wiktionary(data)),
        ("littre-fr", citations.littre()),
        ("lewis-short-la", citations.lewis_short(data)),
    ):
        groups += cited.groups(dictionary, own, left_out, inventory, words[dictionary])
    once = {}  # equal words are stored once
    return wordnet, inventory, [[[once.setdefault(w, w) for w in own] for own in group] for group in groups]


@torch.no_grad()
def _head(lesson: Lesson, network: Network, settings: SimpleNamespace) -> dict:
    """It joins the lesson's maps in the settings' shares, and keeps the main directions of some uses.

    Its last outputs are the classes of words.
    """
    some = list(islice(chain.from_iterable(lesson.batches), _HEAD_SENTENCES))
    states = network(packed_passages(network.tokeniser, labelled_passages(some)))
    centre = states.mean(dim=0)
    centred, maps = states - centre, [(lesson.maps[name].weight, own) for name, own in settings.head.items()]
    joined = torch.cat([own * share**0.5 / (centred @ own.T).norm(dim=1).mean() for own, share in maps])
    weight = torch.linalg.svd(centred @ joined.T, full_matrices=False).Vh[:DIMENSIONS] @ joined
    return {
        "head.weight": torch.cat([weight, lesson.tagger.weight]),
        "head.bias": torch.cat([-weight @ centre, lesson.tagger.bias]),
    }
