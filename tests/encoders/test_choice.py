"""Which encoder a text gets."""

import pytest

import lexshift
from corpora import corpus_of, topical
from lexshift.encoders.choice import suitable
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.models import Contextual
from lexshift.uses.gauge import gauge_of

TEXTS = {
    "en": "The old people of the village often sat by the river, and spoke of the war that they had seen.",
    "en lemmas": "the old people_nn of the village_nn often sit_vb by the river_nn and speak_vb of war_nn",
    "de": "Die alten Leute des Dorfes saßen oft am Fluss und sprachen über den Krieg, den sie erlebt hatten.",
    "ru": "Старики из деревни часто сидели у реки и говорили о войне, которую им пришлось пережить.",
    "is": "Gamla fólkið í þorpinu sat oft við ána og talaði um stríðið sem það hafði upplifað.",
    "la": "Gallia est omnis divisa in partes tres, quarum unam incolunt Belgae, aliam Aquitani.",
}


def corpus_in(*languages):
    return lexshift.read_corpus(*[[TEXTS[name] for name in languages for _ in range(9)]] * 2)


@pytest.mark.parametrize(
    ("languages", "encoder"),
    [
        (["en"], "careful-english"),
        (["en lemmas"], "careful-english"),
        (["de"], "careful"),
        (["en", "ru"], "careful"),
        (["is"], "careful"),
    ],
)
def test_the_language_alone_decides(languages, encoder):
    assert suitable(corpus_in(*languages)) == encoder


def test_text_that_none_knows_gets_corpus_and_one_note(capsys):
    latin = corpus_in("la")
    assert [suitable(latin), suitable(latin)] == ["corpus"] * 2
    assert capsys.readouterr().err.count("which seems to be `la`. So the encoder corpus is used") == 1


def test_invented_words_are_no_language_and_share_the_runs_of_corpus(tmp_path):
    corpus = corpus_of(topical(sentences=200), tmp_path / "corpus")
    settings = Settings(runs=1), Settings(runs=1).updated({"contextual.encoder": "corpus"})
    [[chosen]], [[named]] = (plan(corpus, ["mouse"], own, "contextual") for own in settings)
    assert (chosen.model.encoder, chosen.key) == ("corpus", named.key)


@pytest.mark.parametrize("encoder", ["auto", "english", "corpus"])
def test_our_encoders_have_no_layer_to_choose(encoder):
    with pytest.raises(InputError, match=f"Leave them out with the encoder {encoder}"):
        Contextual.from_parameters({"encoder": encoder, "layer": 2})


@pytest.mark.parametrize("name", ["carefull-english", "careful_english", "Careful"])
def test_a_misspelt_encoder_is_not_sought_on_the_hub(name):
    with pytest.raises(InputError, match=f"Unknown encoder '{name}'. Did you mean 'careful"):
        Contextual(encoder=name).prepare()


@pytest.mark.parametrize(("language", "is_legible"), [("en", True), ("de", False)])
def test_an_english_encoder_calls_nothing_in_another_language(language, is_legible, monkeypatch):
    monkeypatch.setattr("lexshift.uses.gauge._planted", lambda _: (1, 0.9))
    assert gauge_of(Contextual(encoder="english").table(corpus_in(language))).is_legible == is_legible
