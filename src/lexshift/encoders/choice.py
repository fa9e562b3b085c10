"""Which encoder a name stands for, and which one suits a text."""

from collections import Counter
from pathlib import Path
from weakref import WeakSet

from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.text import Text
from lexshift.encoders import bases
from lexshift.encoders import corpus as corpus_encoder
from lexshift.encoders.base import Encoder
from lexshift.encoders.manifest import manifests
from lexshift.encoders.transformer import Transformer
from lexshift.encoders.tuned import Tuned
from lexshift.errors import InputError
from lexshift.progress import note

AUTO = "auto"

_SHORT_LIST = 100  # words; a careful encoder takes about twenty minutes of one core for so many
_SAMPLES, _SAMPLE_TOKENS = 100, 40
_SURE = 0.7  # the least probability of a sample's language; invented words get far less
_KNOWN_SHARE, _ENGLISH_SHARE = 0.5, 0.8

_noted = WeakSet[Text]()


def encoder_named(name: str, layer: int | None, window: int | None, marks_word: bool) -> Encoder:
    """The base of one of our encoders is read through its tuning, unless `layer` or `marks_word` is given."""
    if name == corpus_encoder.NAME:
        return corpus_encoder.CorpusEncoder(window)
    if name == AUTO:
        raise InputError("The encoder auto depends on the text, and has not been given one.")
    if layer or marks_word or not (manifest := bases.manifest_of(name)):
        return Transformer(name, layer, window, marks_word)
    is_folder = name not in manifests() and Path(name).expanduser().is_dir()
    return Tuned(manifest, Path(name).expanduser() if is_folder else None, window)


def is_built_in(name: str) -> bool:
    """Whether this is the name of an encoder of ours, which has no layer or manner to choose."""
    return name in (AUTO, corpus_encoder.NAME, *manifests())


def suitable(corpus: Text, words: int) -> str:
    """The name of the encoder for so many words of this text. 0 stands for its whole dictionary."""
    languages, is_short = languages_of(corpus), 0 < words <= _SHORT_LIST
    if is_english(corpus):
        return "careful-english" if is_short else "english"
    for name in ("careful",) if is_short else ("multilingual", "careful"):
        if sum(languages[language] for language in manifests()[name].languages) >= _KNOWN_SHARE * _SAMPLES:
            return name
    if corpus not in _noted:
        language, count = next(iter(languages.most_common(1)), ("", 0))
        seeming = f", which seems to be `{language}`" if count >= _KNOWN_SHARE * _SAMPLES else ""
        _noted.add(corpus)
        note(
            f"None of lexshift's encoders knows the language of this text{seeming}. So the encoder corpus is "
            "used, which learns from the text itself and wants a million tokens. --encoder names another."
        )
    return corpus_encoder.NAME


def is_english(corpus: Text) -> bool:
    languages = languages_of(corpus)
    return languages["en"] >= max(_KNOWN_SHARE * _SAMPLES, _ENGLISH_SHARE * languages.total())


@once_a_corpus
def languages_of(corpus: Text) -> Counter[str]:
    """How many of a hundred samples, spread evenly over all periods, are surely in each language."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier, periods = (
        LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True),
        len(corpus.periods),
    )
    found = Counter[str]()
    for sample in range(_SAMPLES):
        tokens = corpus.tokens(sample % periods)
        start = max(0, len(tokens) - _SAMPLE_TOKENS) * sample // _SAMPLES
        words = [corpus.words[word] for word in tokens[start : start + _SAMPLE_TOKENS].tolist()]
        # A tag such as that of `plane_nn` is no part of any language.
        language, probability = identifier.classify(" ".join(word.partition("_")[0] for word in words))
        if probability >= _SURE:
            found[language] += 1
    return found
