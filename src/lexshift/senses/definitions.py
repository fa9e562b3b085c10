"""Suggest a dictionary's definition for each of a word's senses."""

from contextlib import suppress

import numpy as np

from lexshift.corpus.languages import languages
from lexshift.encoders.passages import passage
from lexshift.encoders.stored import StoredEncoder
from lexshift.errors import InputError
from lexshift.readers.glosses import Glosses, headword
from lexshift.uses.clustering import Clustered, centres
from lexshift.uses.table import UseTable

_LONGEST = 300  # characters of a definition that are read


def reader_of_definitions(table: UseTable) -> StoredEncoder:
    if not isinstance(table.encoder, StoredEncoder):
        raise InputError("The encoder corpus cannot read definitions. Leave out --glosses, or name another.")
    return table.encoder


def nearest_definitions(found: Clustered, table: UseTable, glosses: Glosses) -> list[str]:
    """For each sense, the nearest of the word's definitions. The list is empty if the word has none."""
    entries = [(form, own) for form in _headwords(found) for own in glosses.get(form, ())]
    if not entries:
        return []
    # Our encoders were tuned to read `word: definition` as a use of that sense.
    passages = [passage(f"{form}: {own[:_LONGEST]}", 0, len(form)) for form, own in entries]
    vectors = table.standardised(reader_of_definitions(table).encode_alone(passages))
    cosines = centres(table.of(found.uses), found.senses) @ vectors.T
    return [entries[at][1] for at in np.argmax(cosines, axis=1)]


def _headwords(found: Clustered) -> list[str]:
    """The word without any tag, and its lemma in the text's language."""
    import simplemma

    corpus, word = found.corpus, int(found.rows["word"][0])
    form = corpus.words[word]
    forms = [headword(form.rpartition("_")[0] if corpus.tag(word) and "_" in form else form)]
    with suppress(ValueError, IndexError):  # no language was recognised, or simplemma does not have it
        language = corpus.speller.language or languages(corpus).most_common(1)[0][0]
        forms.append(headword(simplemma.lemmatize(forms[0], language)))
    return list(dict.fromkeys(forms))
