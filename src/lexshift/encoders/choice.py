"""Which encoder a name stands for, and which one suits a text."""

from difflib import get_close_matches
from pathlib import Path
from weakref import WeakSet

from lexshift.corpus.languages import SAMPLES, languages
from lexshift.corpus.text import Text
from lexshift.encoders import bases
from lexshift.encoders import corpus as corpus_encoder
from lexshift.encoders.base import Encoder
from lexshift.encoders.manifest import manifests
from lexshift.encoders.transformer import Transformer
from lexshift.encoders.tuned import Tuned
from lexshift.errors import InputError, unknown
from lexshift.progress import note

AUTO = "auto"

_KNOWN_SHARE, _ENGLISH_SHARE = 0.5, 0.8

_noted = WeakSet[Text]()


def encoder_named(name: str, layer: int | None, window: int | None, marks_word: bool) -> Encoder:
    """The base of one of our encoders is read through its tuning, unless `layer` or `marks_word` is given."""
    if name == corpus_encoder.NAME:
        return corpus_encoder.CorpusEncoder(window)
    if name == AUTO:
        raise InputError("The encoder auto depends on the text, and has not been given one.")
    if _is_misspelt(name):
        raise unknown("encoder", name, _names())
    if layer or marks_word or not (manifest := bases.manifest_of(name)):
        return Transformer(name, layer, window, marks_word)
    is_folder = name not in manifests() and Path(name).expanduser().is_dir()
    return Tuned(manifest, Path(name).expanduser() if is_folder else None, window)


def is_built_in(name: str) -> bool:
    """Whether this is the name of an encoder of ours, which has no layer or manner to choose."""
    return name in _names()


def suitable(corpus: Text) -> str:
    """The name of the encoder for this text."""
    found = languages(corpus)
    if is_english(corpus):
        return "careful-english"
    if sum(found[language] for language in manifests()["careful"].languages) >= _KNOWN_SHARE * SAMPLES:
        return "careful"
    if corpus not in _noted:
        language, count = next(iter(found.most_common(1)), ("", 0))
        seeming = f", which seems to be `{language}`" if count >= _KNOWN_SHARE * SAMPLES else ""
        _noted.add(corpus)
        note(
            f"None of lexshift's encoders knows the language of this text{seeming}. So the encoder corpus is "
            "used, which learns from the text itself and wants a million tokens. --encoder names another."
        )
    return corpus_encoder.NAME


def is_english(corpus: Text) -> bool:
    found = languages(corpus)
    return found["en"] >= max(_KNOWN_SHARE * SAMPLES, _ENGLISH_SHARE * found.total())


def _names() -> list[str]:
    return [AUTO, corpus_encoder.NAME, *manifests()]


def _is_misspelt(name: str) -> bool:
    """Other names go to the hub, where some old models have no owner, as `bert-base-multilingual-cased`."""
    if is_built_in(name) or "/" in name or Path(name).exists():
        return False
    return bool(get_close_matches(name.lower(), _names(), cutoff=0.8))
