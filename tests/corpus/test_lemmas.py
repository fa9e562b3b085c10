"""The default model reads an inflected language by lemma, and knows that German nouns are no names."""

import random

import pytest

import lexshift
from lexshift.change.words import check_targets
from lexshift.uses.classes import capitals_mark_names

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")
GERMAN = (
    "die alten Leute des Dorfes saßen oft am Fluss und sprachen über den Krieg den sie erlebt hatten "
    "ein Kind spielt mit den Kindern vor dem Haus doch die Häuser sind nicht mehr da wir haben keine Zeit"
)
ENGLISH = (
    "the old people of the village often sat by the river and spoke of the wars that they had seen "
    "a child plays with the children before the house but the houses are gone and we have no time London"
)


def periods(words, sentences=1200):
    chance = random.Random(0)
    return [[" ".join(chance.choices(words.split(), k=10)) for _ in range(sentences)] for _ in range(2)]


def counted(words, target, **options):
    options = {"targets": [target], "encoder": "corpus", "jobs": 1} | options
    corpus = lexshift.detect(*periods(words), **options).corpus
    return {use.match.lower() for use in corpus.uses(target)}


def test_any_form_finds_all_forms_of_a_german_word_unless_the_user_says_otherwise():
    assert counted(GERMAN, "Häuser") == {"haus", "häuser"}
    assert counted(GERMAN, "Häuser", lemmatize="none") == {"häuser"}
    assert counted(GERMAN, "Häuser", model="frequency", threshold="fixed:1", encoder=None) == {"häuser"}


def test_english_and_invented_words_keep_their_forms():
    assert counted(ENGLISH, "houses") == {"houses"}
    invented = " ".join(word[::-1] + "q" for word in GERMAN.split())
    assert lexshift.read_corpus(*periods(invented), lemmatize="auto").speller.language is None


def test_a_target_is_its_lemma_though_the_lemmatiser_left_a_few_of_its_uses_as_they_are():
    early, late = periods(f"{GERMAN} Dingen Ding", 100)
    corpus = lexshift.read_corpus([*early, "wir wollen einen Knecht dingen"], late, lemmatize="de")
    assert check_targets(corpus, ["Dingen", "Haus"]) == ["ding", "Haus"]


@pytest.mark.parametrize(("words", "are_names"), [(GERMAN, False), (ENGLISH, True)])
def test_a_capital_marks_a_name_only_where_nouns_have_none(words, are_names):
    assert capitals_mark_names(lexshift.read_corpus(*periods(words, 100))) == are_names


def test_the_concordance_says_where_else_a_form_is_counted(capsys):
    early, late = periods(f"{GERMAN} Dingen", 100)
    result = lexshift.detect([*early, "wir wollen ihn dingen"], late, lemmatize="de", model="frequency")
    assert len(result.uses("Dingen")) == 1
    assert "written 'Dingen' count as 'ding'" in capsys.readouterr().err
