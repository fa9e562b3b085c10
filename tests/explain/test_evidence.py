import pytest
from render.topics import result_of, topic_corpus

import lexshift
from lexshift import Result
from lexshift.corpus.builder import Passage, encode
from lexshift.errors import InputError
from lexshift.explain.quotation import quoted
from lexshift.models import TR, TRI, Frequency
from lexshift.views.word import word_views

PLANTED = {
    "mouse": [("farm", 80), ("bank", 80)],
    "newcomer": [("sea", 0), ("sea", 60)],
    "scarce": [("farm", 3), ("bank", 3)],
    "once": [("art", 1), ("art", 0)],
    "1984": [("farm", 150), ("bank", 150)],
}

explain = Result.explain


def quote(corpus, period, sentence, place):
    return quoted(corpus.use_at(period, int(corpus.offsets(period)[sentence]) + place))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return topic_corpus(tmp_path_factory.mktemp("evidence") / "corpus", (2000, 2000), PLANTED)


@pytest.fixture(scope="module")
def result(corpus):
    return result_of(corpus, TRI(dim=200))


def topics_of(words):
    return {word.rstrip("0123456789") for word in words}


def test_a_changed_word_shows_its_old_and_its_new_neighbours(result):
    mouse = explain(result, "mouse")
    assert mouse.rank <= 2
    assert mouse.row["score"] == result.table.score[mouse.rank - 1]
    for usage, topic, changed in zip(
        mouse.periods, ("farm", "bank"), (mouse.lost, mouse.gained), strict=True
    ):
        assert (usage.count, len(usage.neighbours)) == (80, 10)
        assert topics_of(word for word, _ in usage.neighbours) == {
            topic
        }  # no number, no rare word, not itself
        assert topics_of(changed) == topics_of(usage.contexts) == {topic}
    assert mouse.periods[0].per_million == pytest.approx(80e6 / len(result.corpus.tokens(0)))
    assert [(a.source, a.target, topics_of(w for w, _ in a.words) - {""}) for a in mouse.analogies] == [
        ("1900", "1910", {"farm"}),
        ("1910", "1900", {"bank"}),
    ]
    assert mouse.timeline is None


def test_a_stable_word_loses_few_neighbours_and_is_its_own_analogue(result):
    stable = explain(result, "law0")
    assert len(stable.lost) + len(stable.gained) <= 4
    assert all("law0" in dict(analogy.words) for analogy in stable.analogies)


def test_examples_are_real_and_from_different_documents(corpus, result):
    for period, usage in enumerate(explain(result, "mouse").periods):
        real = {corpus.sentence(period, index) for index in range(2000)}
        assert all((e.text, e.document, e.date) in real and e.word == "mouse" for e in usage.examples)
        assert len({example.document for example in usage.examples}) == 4


def test_examples_show_the_new_sense_even_where_the_old_one_prevails(tmp_path):
    added = [
        Passage("1910", f"new {n}", [[*(f"bank{n % 5 + k}" for k in range(10)), "mouse"]]) for n in range(15)
    ]
    corpus = topic_corpus(tmp_path / "c", (1000, 1000), {"mouse": [("farm", 60)] * 2}, extra=added)
    examples = explain(result_of(corpus, TRI(dim=100)), "mouse").periods[1].examples
    assert all(example.document.startswith("new") for example in examples[:2])


def test_words_explained_together_are_explained_as_they_are_alone(result):
    words = ["sea3", "mouse", "newcomer", "mouse"]
    assert list(map(str, word_views(result, words))) == [str(word_views(result, [word])[0]) for word in words]
    assert word_views(result, []) == []


def test_a_word_that_one_period_lacks(result):
    newcomer = explain(result, "newcomer")
    before, after = newcomer.periods
    assert (newcomer.rank, newcomer.row, before.examples, before.neighbours) == (None, {}, [], [])
    assert after.examples
    assert topics_of(after.contexts) == {"sea"}
    assert [analogy.source for analogy in newcomer.analogies] == ["1910"]
    assert "not used in 1900" in str(newcomer)


def test_a_word_without_a_vector_still_has_its_sentence(result):
    once = explain(result, "once")
    assert [len(usage.examples) for usage in once.periods] == [1, 0]
    assert "gave this word no vector" in str(once)


def test_a_baseline_has_contexts_and_examples_but_no_neighbours(corpus):
    mouse = explain(result_of(corpus, Frequency(), threshold="mu"), "mouse")
    assert all(usage.examples and usage.contexts and not usage.neighbours for usage in mouse.periods)
    assert "no vectors" in str(mouse)


def test_an_untagged_word_under_tr_is_said_to_share_its_vector(corpus):
    result = result_of(corpus, TR(dim=32), ["mouse", "law1", "sea1"], "mu")
    assert "one vector for all periods" in str(explain(result, "sea2"))
    assert not explain(result, "mouse").notes
    assert "newcomer" not in dict(explain(result, "sea1").periods[0].neighbours)


def test_an_unknown_word_gets_the_nearest_spellings(result):
    with pytest.raises(InputError, match=r"no word 'mousse'\. Did you mean 'mouse'"):
        explain(result, "mousse")


def test_many_periods_say_when_and_compare_the_periods_that_have_the_word(tmp_path):
    uses = [("farm", 0), ("farm", 50), ("farm", 50), ("bank", 50), ("bank", 50)]
    corpus = topic_corpus(tmp_path / "c", [800] * 5, {"mouse": uses})
    mouse = explain(result_of(corpus, TRI(dim=100)), "mouse")
    assert mouse.when == "Its use has been different since 1930."
    assert mouse.compared == ("1910", "1940")
    assert (topics_of(mouse.lost), topics_of(mouse.gained)) == ({"farm"}, {"bank"})
    assert "cumulative" in str(mouse) and "\nA lean above 0 is towards its use in 1930 to 1940." in str(mouse)


@pytest.mark.parametrize(
    ("text", "place", "expected"),
    [
        ("A “Mouse,” said the mouse.", 1, ("A “", "Mouse", ",” said the mouse.")),
        ("A “Mouse,” said the mouse.", 4, ("A “Mouse,” said the ", "mouse", ".")),
        ("Mousetrap/mouse—mouse", 2, ("Mousetrap/mouse—", "mouse", "")),
        ("Voici l'état, enfin", 2, ("Voici l'", "état", ", enfin")),
        ("The ﬁrst one", 1, ("The ", "ﬁrst", " one")),
        ("קרא ספר טוב", 1, ("קרא ", "ספר", " טוב")),
    ],
)
@pytest.mark.filterwarnings("ignore:The corpus is too small")
def test_the_very_use_is_marked_in_raw_text(text, place, expected):
    example = quote(lexshift.read_corpus([text], [text + " again"]), 0, 0, place)
    assert (example.before, example.word, example.after) == expected


@pytest.mark.parametrize(
    ("wording", "lemmas", "place", "marked"),
    [
        ("The mice ran.", "the mouse run .", 1, "mice"),
        ("Yes, the mice ran.", "yes , the mouse run .", 3, "mice"),
        ("Vamos al mercados, ya", "ir a el mercado , ya", 3, "mercado"),
        ("I don't know.", "i do n't know", 2, "n't"),
        ("Fui al mar", "ir a el mar", 0, "ir"),
    ],
)
def test_a_lemma_is_marked_in_its_inflected_form_or_else_among_the_lemmas(
    tmp_path, wording, lemmas, place, marked
):
    corpus = encode([Passage("a", "text", [lemmas.split()], wording=[wording])], tmp_path / "c")
    example = quote(corpus, 0, 0, place)
    assert example.word == marked
    assert example.text in (wording, lemmas)


def test_an_excerpt_is_marked_as_one(tmp_path):
    corpus = encode([Passage("a", "text", [["left"] * 500 + ["mouse"] + ["right"] * 500])], tmp_path / "c")
    assert quote(corpus, 0, 0, 500).text.split() == ["[…]", *["left"] * 31, "mouse", *["right"] * 26, "[…]"]
    start = quote(corpus, 0, 0, 0)
    assert (start.before, start.after[-8:]) == ("", "left […]")
