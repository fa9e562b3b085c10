"""Words that must be found: beside clitics and note numbers, as acronyms, and in two codes for one letter."""

import shutil
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexshift.corpus import builder
from lexshift.corpus.concordance import expanded
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.storage import FORMAT
from lexshift.corpus.terms import with_terms
from lexshift.encoders.passages import passages_of
from lexshift.files import Format
from lexshift.migrations.corpora import FIRST_TOKENISER
from lexshift.readers.spelling import normal_form, plain_form, with_apostrophes
from lexshift.readers.words import TOKENISER, word_spans, words_in

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)

TIED = """répond-il Répond-elle a-t-il dit-on Dit-on est-ce veux-tu dis-je avez-vous donne-le-moi prends-le
allons-y va-t'en donne-m'en jour-là rendez-moi qu'est-ce n'a-t-elle DIT-IL j'suis ç'aurait l'île
tornou-se disse-me dar-lhe-ei far-se-á fazê-lo encontrou-o dão-na deram-lhe d'água
fer-ho donar-li anar-se'n porta'l l'últim dell'800 gl'italiani com'è anch'io ch'io senz'altro vent'anni
s-a într-o să-l dându-i"""
WHOLE = """arc-en-ciel rendez-vous aujourd'hui celui-ci peut-être chef-d'œuvre Aix-les-Bains entr'acte
guarda-chuva segunda-feira bem-te-vi head-on add-on spot-on carry-on built-in well-known forget-me-not
Jong-il Shangri-la tra-la hi-lo tally-ho per-se dear-me no-no Vitamin-A VITAMIN-A type-a daddy-o science-y
mother-in-law o'clock ma'am nation's she'll we'l Qur'an Ch'ing Hawai'i Paris'e
Nord-Süd E-Mail Baden-Württemberg Lungen-Entzündung Uni-Bibliothek geht's Luft-Schloß"""


def test_clitics_are_parted_from_their_word():
    expected = {word: tuple(word.replace("'", "-").split("-")) for word in TIED.split()}
    assert {word: words_in(word) for word in expected} == expected


def test_compounds_stay_whole():
    assert [word for word in WHOLE.split() if words_in(word) != (word,)] == []


def test_a_word_is_counted_with_and_without_its_clitic(read, counts, tmp_path):
    corpus = read(
        ["Le marin répond. Le bac part, répond-il. Que répond-elle sous un arc-en-ciel ?"],
        ["O barco tornou-se velho. O porto se tornou grande, como Le Havre."],
    )
    assert [counts(corpus, word) for word in ("répond", "tornou", "arc-en-ciel")] == [[3, 0], [0, 2], [1, 0]]
    assert [use.right[:3] for use in corpus.uses("répond")] == [". L", "-il", "-el"]
    assert with_terms(corpus, ["tornou-se"], tmp_path / "joined").uses("tornou-se")[0].match == "tornou-se"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("דו\"ח דו”ח דו''ח צה״ל ח\"כים", "דו\"ח דו”ח דו''ח צה״ל ח\"כים"),
        ('ה"ספינה" ב"בית הספר" "דו"ח"', 'ה ספינה ב בית הספר דו"ח'),
        (
            "ferry³ ferry¹² it² ferry.³ ferry³,⁴ ¹The 1914³ ferry³'s",
            "ferry ferry it ferry ferry The 1914 ferry s",
        ),
        ("m² 5km² x³ 10⁶ м² CO₂ ¹⁴C ni³hao³", "m² 5km² x³ 10⁶ м² CO₂ ¹⁴C ni³hao³"),
        ("don´t don`t O´Neill l´homme `quoted´ 5′", "don't don't O'Neill l homme quoted 5"),
        ("ինչո՞ւ", "ինչո՞ւ"),
    ],
)
def test_marks_in_and_beside_a_word(text, words):
    assert [word for chunk in text.split() for word in words_in(chunk)] == words.split()


def test_a_note_number_is_no_part_of_a_use_and_ends_no_sentence_late(read, write, sentences):
    corpus = read(write("a.txt", "The ferry³ waits for the mail.⁴ The ferry is gone."), ["the"])
    assert sentences(corpus) == ["the ferry waits for the mail", "the ferry is gone"]
    assert [(use.match, use.right[0]) for use in corpus.uses("ferry")] == [("ferry", "³"), ("ferry", " ")]


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("המנהל כתב {} על הנמל", ['דו"ח', "דו״ח", "דו”ח"]),
        ("המנהל כתב {} על הנמל", ["ג'ונגל", "ג׳ונגל"]),
        ("{} به بندر آمد و پس رفت", ["کشتی", "كشتي", "کشتى"]),
        ("{} به بندر آمد و پس رفت", ["خانهٔ", "خانۀ"]),
        ("وصلت السفينة الكبيرة إلى {} المدينة", ["مكتبين", "مکتبین"]),
        ("Această {} este în țară", ["știință", "ştiinţă", "ŞTIINŢĂ"]),
        ("Паром ждёт {} у причала", ["почту", "пoчтy"]),
        ("The {} waits", ["ferry", "fеrrу"]),
        ("We {} wait", ["don't", "don´t", "don`t", "don’t"]),
        ("Դու {} ես գնում", ["ինչու", "ինչո՞ւ"]),
        ("ഇത് {} ആണ്", ["അവൻ", "അവന്\u200d"]),
    ],
)
def test_two_codes_for_one_letter_are_one_word(text, spellings, read, counts):
    sentences = [text.format(spelling) for spelling in spellings]
    corpus = read(sentences, sentences, as_is=True)
    assert [counts(corpus, spelling) for spelling in spellings] == [[len(spellings)] * 2] * len(spellings)
    assert [use.match for use in corpus.uses(spellings[0], 0)] == spellings


def test_a_text_in_the_older_codes_alone_is_found_by_the_usual_ones(read, counts, capsys):
    corpus = read(["كشتي به بندر آمد و پس رفت"], ["كشتي چه شد"])
    assert counts(corpus, "کشتی") == [1, 1] and "seems to be Persian" in capsys.readouterr().err


def test_an_encoder_is_shown_one_code_in_all_periods(read):
    corpus = read(["Această ştiinţă este în ţară"], ["Această știință este în țară"], as_is=True)
    assert {passage.text for passage in passages_of(corpus.uses("știință"))} == {
        "Această știință este în țară"
    }


@pytest.mark.parametrize(
    "text",
    [
        "سړی او سړي په ښار کې دي",  # Pashto's "man" and "men"
        "ذهب علي على السفينة الكبيرة",  # Arabic's "Ali" and "on"
        "şu kış çağrı başladı",
        "the ferry left constanţa with ceauşescu " + " ".join(f"word{number}" for number in range(50)),
    ],
)
def test_letters_that_differ_in_a_language_stay_apart(text, read):
    corpus = read([text], [text], as_is=True)
    assert corpus.words == text.split() and not corpus.speller.folds


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("Erklaͤ-\nrung", "erklaͤrung"),
        ("Erklä-\nrung", "erklärung"),
        ("सरका-\nरी", "सरकारी"),
        ("Ge-\nfuͤhl", "gefuͤhl"),
    ],
)
@pytest.mark.parametrize("rule", ["lines", "punctuation"])
def test_a_word_that_is_broken_after_a_combining_mark(broken, word, rule, read, write, sentences):
    path = write("a.txt", unicodedata.normalize("NFD", f"Die lange {broken} kommt."))
    assert sentences(read(path, ["die"], sentences=rule)) == [f"die lange {word} kommt"]


def test_a_corpus_of_an_earlier_release_shows_its_own_words(read, monkeypatch, tmp_path):
    # The two tokenisers find equally many words here, so only the stored fact can tell them apart.
    text = "Répond-il au ferry³ qu'on don´t manque"
    monkeypatch.setattr(builder, "words_in", FIRST_TOKENISER.words_in)
    corpus = read([text], [text], as_is=True)
    with Format(FORMAT.name, 3).write(tmp_path / "earlier") as draft:
        shutil.copytree(corpus.path, draft.path, dirs_exist_ok=True)
        draft.facts.update(FORMAT.read(corpus.path))
        del draft.facts["tokeniser"]
    corpus = Corpus(tmp_path / "earlier")
    written = ["Répond-il", "au", "ferry³", "qu", "on", "don", "t", "manque"]
    assert len(word_spans(text)) == len(written)
    assert [corpus.uses(word, 0)[0].match for word in written] == written


pieces = [*"ae-'´`\"³².,דח ·ſ\u0301\xad", "dit", "-il", "-t-on", "l'", "-se", "km", "&amp;", "ך"]
texts = st.lists(st.sampled_from(pieces), max_size=12).map("".join)


@seeded
@given(texts)
def test_each_word_stands_where_its_span_says(text):
    for tokeniser in (TOKENISER, FIRST_TOKENISER):
        words = [word for chunk in text.split() for word in tokeniser.words_in(chunk)]
        spans = tokeniser.word_spans(text)
        assert spans == [tokeniser.word_span(text, place, len(words)) for place in range(len(words))]
        for word, (start, end) in zip(words, spans, strict=True):
            assert word and word in with_apostrophes(plain_form(text[start:end].replace("&amp;", "&")))


@seeded
@given(texts)
def test_no_letter_is_lost_and_spaces_of_any_kind_part_words_alike(text):
    def letters(words):
        return [letter for letter in "".join(words) if letter.isalpha()]

    words = [word for chunk in text.split() for word in words_in(chunk)]
    assert letters(words) == letters(
        word for chunk in text.split() for word in FIRST_TOKENISER.words_in(chunk)
    )
    assert list(words_in(text.replace(" ", "\xa0"))) == words


@seeded
@given(st.text("aocpаосрдfװ״׳'\"´՞ן", max_size=8), st.booleans())
def test_a_normal_form_is_its_own(word, fold_case):
    form = normal_form(word, fold_case)
    assert normal_form(form, fold_case) == form


def test_a_concordance_finds_or_mentions_forms_with_underscores(read, capsys):
    corpus = read(["Sa_Majesté boit du vin_de_Champagne."], ["Sa Majesté boit à la Champagne."], as_is=True)
    assert expanded(corpus, "Sa Majesté") == ["Sa Majesté", "sa_majesté"]
    assert expanded(corpus, "vin de Champagne") == ["vin_de_champagne"]
    assert expanded(corpus, "la") == ["la"] and "Underscores" not in capsys.readouterr().err
    assert expanded(corpus, "Champagne") == ["Champagne"]
    assert "not listed: vin_de_champagne." in capsys.readouterr().err
