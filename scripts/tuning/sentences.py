"""Sentences whose words have WordNet's senses: SemCor's, and WordNet's own examples."""

import random
import re
import tarfile
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeVar

import simplemma
from inventory import WORDNET, Inventory
from wordnet import WordNet

_TOKEN = re.compile(r"<(wf|punc)([^>]*)>([^<]*)<")
_FORM = re.compile(r"\w+(?:[-']\w+)*|[^\w\s`']")
_TAGS = {"NNP": "NAME", "NP": "NAME", "NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
QUOTES = {"``", "''", '"', "`", "'", "“", "”", "‘", "’"}
_LONGEST = 40  # words
_ONE_SENSE_WEIGHT = 0.3


class Word(NamedTuple):
    """`sense` is a number of the inventory, and one of the senses of `dictionary`.

    `coarse` is the Oxford dictionary's sense: its entry, a full stop and a number.
    """

    form: str
    lemma: str = ""
    tag: str = ""
    sense: int | None = None
    coarse: str = ""
    dictionary: str = WORDNET

    @property
    def is_labelled(self) -> bool:
        return self.sense is not None or bool(self.coarse)

    @property
    def label(self) -> tuple[str, str, int | str]:
        return self.dictionary, self.lemma, self.coarse if self.sense is None else self.sense


Sentence = list[Word]
Item = TypeVar("Item")


def semcor(archive: Path, wordnet: WordNet) -> Iterator[Sentence]:
    """The sentences of all three parts."""
    with tarfile.open(archive) as files:
        for file in files:
            if "tagfiles/" in file.name and file.isfile():
                for markup in files.extractfile(file).read().decode("latin-1").split("<s snum")[1:]:
                    words = [w for token in _TOKEN.findall(markup) for w in _words(*token, wordnet)]
                    yield words


def _words(kind: str, attributes: str, text: str, wordnet: WordNet) -> list[Word]:
    if text in QUOTES:
        return []
    given = dict(re.findall(r"(\w+)=(\S+)", attributes))
    tag = next((tag for start, tag in _TAGS.items() if given.get("pos", "").startswith(start)), "OTHER")
    key = f"{given.get('lemma')}%{given.get('lexsn', '').partition(';')[0]}"
    sense, forms = wordnet.by_key.get(key), text.split("_")
    if "pn" in given:  # each part of a name is a name, and its sense is `person`, `group` or `location`
        words = [Word(form, form.lower()) for form in forms]
        return [w._replace(tag="NAME", sense=sense) if w.form[:1].isupper() else w for w in words]
    return [Word(" ".join(forms), given.get("lemma", text.lower()), tag * (kind == "wf"), sense)]


def examples(wordnet: WordNet, lemmas: set[str]) -> Iterator[Sentence]:
    """WordNet's examples of these lemmas. They have the rare senses that SemCor lacks."""
    for sense, synset in enumerate(wordnet.synsets):
        wanted = lemmas.intersection(synset.words)
        for example in synset.examples if wanted else ():
            words = []
            for form in _FORM.findall(example):
                own = [w for w in (form.lower(), simplemma.lemmatize(form.lower(), "en")) if w in wanted]
                words.append(Word(form, own[0], synset.tag, sense) if own else Word(form, form.lower()))
            if len(words) > 2:
                yield words


def glosses(wordnet: WordNet, lemmas: set[str]) -> Iterator[Sentence]:
    """Each sense of these lemmas as `lemma: definition`, so that an encoder can read a gloss."""
    for lemma in sorted(lemmas):
        for sense in wordnet.senses[lemma]:
            synset = wordnet.synsets[sense]
            word = Word(lemma.replace("_", " "), lemma, synset.tag, sense)
            yield [word, Word(":"), *map(Word, _FORM.findall(synset.definition))]


def in_parts(words: Sentence) -> list[Sentence]:
    """A long sentence in parts that are no longer than the windows that the encoder will read."""
    return equal_parts(words, -(-len(words) // _LONGEST))


def equal_parts(words: list[Item], parts: int) -> list[list[Item]]:
    return [words[part * len(words) // parts : (part + 1) * len(words) // parts] for part in range(parts)]


def without(sentence: Sentence, lemmas: set[str]) -> Sentence:
    """The sentence with no label on these lemmas, their forms, or the phrases that hold them."""
    return [w._replace(tag="", sense=None, coarse="") if is_among(w, lemmas) else w for w in sentence]


def is_among(word: Word, lemmas: set[str]) -> bool:
    return not lemmas.isdisjoint([word.form.lower(), *re.split("[_ -]", word.lemma)])


def sense_weights(sentences: list[Sentence], inventory: Inventory) -> dict[tuple, float]:
    """What one use of a lemma's sense teaches: less if it is common, and little if it is the only one."""
    labelled = [word for words in sentences for word in words if word.is_labelled]
    counts = Counter(word.label for word in labelled)
    names = {word.label for word in labelled if word.tag == "NAME"}
    return {
        label: count**-0.5
        * (1 if len(inventory.of.get(label[:2], ())) > 1 else _ONE_SENSE_WEIGHT)
        * (_ONE_SENSE_WEIGHT if label in names else 1)
        for label, count in counts.items()
    }


def some(
    items: Sequence[Item], words: int, chance: random.Random, size: Callable[[Item], int] = len
) -> list[Item]:
    """Random sentences, or other items of this size, up to so many words."""
    shuffled = chance.sample(items, len(items))
    return shuffled[: bisect(list(accumulate(map(size, shuffled))), words)]


def richest(sentences: list[Sentence], weights: dict[tuple, float], words: int) -> list[Sentence]:
    """The sentences that teach the most for their length, up to so many words."""

    def worth(sentence: Sentence) -> float:
        return sum(weights.get(word.label, 0) for word in sentence) / (len(sentence) + 3)

    chosen = []
    for sentence in sorted(sentences, key=worth, reverse=True):
        if (words := words - len(sentence)) < 0 or not worth(sentence):
            break
        chosen.append(sentence)
    return chosen
