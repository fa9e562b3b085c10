"""Read a definition as a sense: to find that sense's uses, or to suggest it for a sense that was found."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.languages import languages
from lexshift.encoders.base import Vectors, unit
from lexshift.encoders.passages import passage
from lexshift.encoders.stored import StoredEncoder
from lexshift.errors import InputError
from lexshift.readers.glosses import Glosses, headword
from lexshift.uses.clustering import Clustered, centres
from lexshift.uses.table import UseTable

_LONGEST = 300  # characters of a definition that are read
_OF_WORD = 0.5  # so much of the bare word is taken out, or every definition would lean to its usual sense


def reader_of_definitions(table: UseTable) -> StoredEncoder:
    """The table's encoder, if it can read text that is in no corpus."""
    if not isinstance(reader := table.encoder, StoredEncoder):
        raise InputError(
            "The encoder corpus cannot read definitions. Leave out --glosses and --definition, "
            "or name another encoder."
        )
    return reader


def definition_vector(table: UseTable, word: int, definitions: Sequence[str]) -> Vectors:
    """What `Classifier` wants for a sense of this word id that has these definitions."""
    form = _headwords(table.corpus, word)[0]
    return np.asarray(_read(table, [(form, own) for own in definitions], _OF_WORD).mean(axis=0))


def nearest_definitions(found: Clustered, table: UseTable, glosses: Glosses) -> list[str]:
    """For each sense, the nearest of the word's definitions. The list is empty if the word has none."""
    forms = _headwords(found.corpus, int(found.rows["word"][0]))
    if not (entries := [(form, own) for form in forms for own in glosses.get(form, ())]):
        return []
    cosines = centres(table.of(found.uses), found.senses) @ _read(table, entries).T
    return [entries[at][1] for at in np.argmax(cosines, axis=1)]


def _read(table: UseTable, entries: Sequence[tuple[str, str]], of_word: float = 0) -> Vectors:
    """Our encoders were tuned to read `word: definition` as a use of that sense."""
    texts = [(form, text) for form, own in entries for text in (f"{form}: {own[:_LONGEST]}", form)]
    passages = [passage(text, 0, len(form)) for form, text in texts]
    vectors = table.standardised(reader_of_definitions(table).encode_alone(passages))
    return unit(vectors[::2] - of_word * vectors[1::2])


def _headwords(corpus: Corpus, word: int) -> list[str]:
    """The word without any tag, and its lemma in the text's language."""
    import simplemma

    form = corpus.words[word]
    forms = [headword(form.rpartition("_")[0] if corpus.tag(word) and "_" in form else form)]
    with suppress(ValueError, IndexError):  # no language was recognised, or simplemma does not have it
        language = corpus.speller.language or languages(corpus).most_common(1)[0][0]
        forms.append(headword(simplemma.lemmatize(forms[0], language)))
    return list(dict.fromkeys(forms))
