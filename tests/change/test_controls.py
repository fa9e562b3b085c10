"""A mix of genres or one author makes no call, and no control throws text or a finding away unasked."""

import numpy as np
import pandas as pd
import pytest
from change.test_chance import QUICK, WORDS, called, documents

import lexshift
from lexshift.change.chance import chance_test
from lexshift.corpus import controls
from lexshift.corpus.splits import Split
from lexshift.corpus.units import Units
from lexshift.errors import InputError
from lexshift.uses.votes import best_splits


@pytest.fixture(scope="module")
def early():
    return documents(40, 0, guests={"mouse": 0, "bread": 1})


@pytest.fixture(scope="module")
def late():
    return documents(40, 1, year=2000, guests={"mouse": 5, "bread": 1})


@pytest.fixture(scope="module")
def mixed():
    """`bank` has one sense in each genre, and the genres change places. `mouse` changes in both."""
    return pd.concat(
        documents(size, size + year, year=year, genre=genre, guests={"bank": home, "mouse": mouse})
        for year, mouse, sizes in ((1900, 0, (48, 12)), (2000, 5, (12, 48)))
        for (genre, home), size in zip({"law": 2, "Sea": 8}.items(), sizes, strict=True)
    )


def sections(sizes, year):
    """Technology speaks much of `mouse`, in another sense. The key None is technology that never does."""
    guests = {"technology": {"mouse": 5, "mouse5": 6, "mouse6": 7, "bread": 1}, None: {}}
    text = pd.concat(
        documents(size, year + seed, year=year, section=name or "technology", guests=own)
        for seed, (name, size) in enumerate(sizes.items())
        for own in [guests.get(name, {"mouse": 0, "bread": 1})]
    )
    return text.assign(text=text.text.str.replace(r"\d", "", regex=True))


def warnings_of(result):
    return {word: said for word, said in zip(result.table.word, result.table.warning, strict=True) if said}


@pytest.mark.parametrize("options", [{}, {"within": "genre"}, {"as_is": True}, {"skip_cure": "control"}])
def test_a_new_mix_of_genres_is_no_change_unless_the_control_is_off(mixed, options):
    result = lexshift.detect(mixed, every=100, **options, **QUICK)
    is_controlled, notes = options.keys() <= {"within"}, " ".join(result.notes)
    assert called(result.table) & {"mouse", "bank"} == ({"mouse"} if is_controlled else {"mouse", "bank"})
    assert ("has the same mix of genre" in notes) == (result.corpus.whole is not result.corpus)
    assert ("has the same mix of genre" in notes) == ("within" in options)
    assert ("compared with those of the same genre" in notes) == (not options)
    assert ("That may pass for change" in notes) != is_controlled
    assert set(Units(result.corpus).stratum_of) == ({0, 1} if is_controlled else {0})
    assert "mouse" not in warnings_of(result)
    if not options:
        assert warnings_of(result)["bank"] == "its contexts differ with the mix of genre"
        assert "That may pass for change" in " ".join(result.with_threshold("calibrated").notes)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"news": 40, "sport": 20}, {"news": 22, "sport": 28, "technology": 10}),
        ({"news": 30, "sport": 30}, {"news": 25, "sport": 25, "technology": 10}),  # too slight for a control
        ({"news": 40, "sport": 19, "technology": 1}, {"news": 15, "sport": 15, "technology": 30}),
        ({"news": 40, "sport": 12, None: 8}, {"news": 20, "sport": 12, "technology": 28}),
    ],
)
@pytest.mark.parametrize("is_lost", [False, True])
def test_a_sense_that_comes_or_goes_with_a_genre_is_called_and_its_row_says_so(before, after, is_lost):
    text = [sections(before, 1900), sections(after, 2000)][:: -1 if is_lost else 1]
    result = lexshift.detect(*text, targets=["mouse", "bread"], **QUICK)
    assert result.corpus.whole is result.corpus and called(result.table) == {"mouse"}
    assert warnings_of(result) == {
        "mouse": f"its change lies in the section 'technology' of period {2 - is_lost}"
    }


def test_a_new_genres_sense_is_dated_among_many_periods():
    later = {"news": 6, "sport": 6, "technology": 8}
    text = pd.concat(sections(later if p > 2 else {"news": 14, "sport": 6}, 1900 + 10 * p) for p in range(5))
    corpus = lexshift.read_corpus(text, every=10)
    units, mouse = Units(corpus), corpus.find("mouse")
    assert units.control.strata == ("section",) and best_splits(corpus)[mouse] == Split(3, 5)
    assert units.is_new(Split(3, 5)).sum() == 16 and not units.is_new(Split(4, 5)).any()
    chance = chance_test(corpus, np.array([mouse]))
    assert chance.p[0] < 1e-3 and (chance.earliest[0], chance.latest[0]) == (3, 3)
    assert chance.warnings[0].startswith("its change lies in the section 'technology'")


@pytest.mark.parametrize("unread", [(7, 30), (1, 39), (0, 40)])
def test_a_clerical_column_costs_neither_text_nor_a_call(early, late, unread):
    text = [
        own.assign(proofread=["no"] * n + ["yes"] * (40 - n))
        for own, n in zip((early, late), unread, strict=True)
    ]
    result, plain = (lexshift.detect(*own, **QUICK) for own in (text, (early, late)))
    assert result.corpus.digest == plain.corpus.digest
    assert result.table[["word", "score", "changed"]].equals(plain.table[["word", "score", "changed"]])
    assert "mouse" not in warnings_of(result)


@pytest.mark.parametrize("seed", range(3))
def test_a_clerical_column_does_not_take_the_genres_place_and_p_stays_uniform(mixed, seed):
    is_unread = np.random.default_rng(seed).random(len(mixed)) < np.where(mixed.year == 1900, 0.15, 0.8)
    corpus = lexshift.read_corpus(mixed.assign(proofread=np.where(is_unread, "no", "yes")), every=100)
    mouse, bank, *others = chance_test(corpus, np.array([*map(corpus.find, ["mouse", "bank", *WORDS])])).p
    assert mouse < 1e-4 and bank > 0.01 and np.mean(np.array(others) <= 0.05) < 0.1


def test_genres_may_be_coded_as_numbers_but_a_session_is_a_date(mixed):
    text = mixed.assign(genre=mixed.genre.map({"law": 1, "Sea": 2}), session=mixed.year // 100)
    assert list(Units(lexshift.read_corpus(text, every=100)).kinds) == ["genre"]


@pytest.mark.parametrize("options", [{}, {"unit": "author"}, {"as_is": True}])
def test_one_authors_way_of_writing_is_no_change_unless_the_text_is_taken_as_it_is(early, late, options):
    authors = [f"author {number // 2}" for number in range(40)]
    prolific = documents(40, 5, guests={"mouse": 5, "bread": 9}, author="Prolific")
    periods = early.assign(author=authors), pd.concat([late.assign(author=authors), prolific])
    result, is_controlled = lexshift.detect(*periods, **options, **QUICK), "as_is" not in options
    assert called(result.table) & {"mouse", "bread"} == ({"mouse"} if is_controlled else {"mouse", "bread"})
    assert ("no author dominates a period" in " ".join(result.notes)) == ("unit" in options)
    assert (result.corpus.whole is not result.corpus) == ("unit" in options)
    assert ("one author has in a period has one vote" in " ".join(result.notes)) == (not options)
    if "unit" not in options:
        assert warnings_of(result)["bread"] == "its change lies in the author 'Prolific' of period 2"
        assert "mouse" not in warnings_of(result) and len(warnings_of(result)) < len(result.table) / 5


def test_the_scanned_pages_of_a_book_have_one_vote(early, late, tmp_path):
    alto = '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><TextBlock><TextLine>{}</TextLine></TextBlock></alto>'
    for year, pages in ((1900, early), (2000, late)):
        for number, text in enumerate(pages.text):
            (book := tmp_path / str(year) / f"book {number // 4}").mkdir(parents=True, exist_ok=True)
            words = "".join(f'<String CONTENT="{word}"/>' for word in text.split())
            (book / f"page {number}.xml").write_text(alto.format(words))
    result = lexshift.detect(tmp_path / "1900", tmp_path / "2000", **QUICK)
    assert len(set(Units(result.corpus).of(result.corpus.uses("mouse")))) == 20
    assert "a folder has one vote" in " ".join(result.notes) and "mouse" in called(result.table)


def test_authors_that_are_too_few_to_vote_keep_their_documents_votes(early, late):
    text = [
        own.assign(author=[f"{name} {number // 9}" for number in range(40)])
        for own, name in ((early, "Elder"), (late, "Younger"))
    ]
    result = lexshift.detect(*text, **QUICK)
    assert called(result.table) == {"mouse"} and "That may pass for change" in " ".join(result.notes)


@pytest.mark.parametrize("options", [{}, {"unit": "president_id"}])
def test_the_notes_say_one_thing_of_two_columns_that_are_one(early, late, options):
    names = [*["Long"] * 12, *(f"Brief {number // 2}" for number in range(28))]
    text = [
        own.assign(president=(some := pd.Series(names) + mark), president_id=some.str.replace(" ", "-"))
        for own, mark in ((early, " the Elder"), (late, " the Younger"))
    ]
    notes = [note for note in lexshift.detect(*text, **options, **QUICK).notes if "president" in note]
    assert len(notes) == 1 and "may pass" not in notes[0]


def test_a_control_that_had_nothing_to_set_aside_says_so(early, late):
    authors = [f"author {number}" for number in range(40)]
    corpus = lexshift.read_corpus(early.assign(author=authors), late.assign(author=authors), unit="author")
    assert corpus.notes == ["No text had to be set aside for --unit author."]


@pytest.mark.parametrize(
    "options", [{}, {"unit": "author", "within": "genre"}, {"balance": True}, {"where": "author=a0,a1"}]
)
def test_the_order_of_the_documents_changes_no_vote_and_no_split(mixed, options, monkeypatch):
    monkeypatch.setattr("lexshift.uses.votes._SAMPLED_USES", 60)
    text = mixed.assign(
        year=mixed.year + np.arange(120) % 2 * 100, author=[f"a{number % 41}" for number in range(120)]
    )
    found = []
    for rows in (text, text.sample(frac=1, random_state=0)):
        corpus = lexshift.read_corpus(rows, every=100, **options)
        ids = np.array([corpus.find(word) for word in ["mouse", "bank", *WORDS[:20]]])
        chance, splits = chance_test(corpus, ids), best_splits(corpus)
        found.append([chance.p, chance.earliest, chance.latest, splits.starts[ids], splits.stops[ids]])
    assert np.isfinite(found[0][0]).any()
    np.testing.assert_allclose(*found, rtol=1e-3)


def test_a_control_that_cannot_work_says_why(early, late):
    periods = early.assign(genre="law"), late.assign(genre="sea")
    with pytest.raises(InputError, match="Did you mean 'genre'"):
        lexshift.read_corpus(*periods, unit="genra")
    with pytest.raises(InputError, match="no value is in every period"):
        lexshift.read_corpus(*periods, within="genre")
    (said,) = lexshift.read_corpus(periods[0], late.assign(genre=["law", "sea"] * 20), within="genre").notes
    assert "some period lacks them: 'sea'" in said


@pytest.mark.parametrize("seed", range(20))
def test_the_controls_reach_their_aims_on_any_sizes(seed):
    random = np.random.default_rng(seed)
    tokens = {period: random.pareto(0.7, 60) + 1 for period in "abc"}
    values = {period: random.choice(list("xyz"), 60) for period in tokens}
    kept, _ = controls.same_mix(tokens, values, "genre")
    mixes = [[kept[p][values[p] == value].sum() / kept[p].sum() for value in "xyz"] for p in tokens]
    assert np.allclose(mixes, mixes[0]) and all((kept[p] <= tokens[p] * 1.000001).all() for p in tokens)
    capped = controls.capped(tokens["a"], [""] * 60)
    assert capped.max() == pytest.approx(min(tokens["a"].max(), 0.1 * capped.sum()))


@pytest.mark.parametrize(("early_words", "is_new"), [(2, True), (60, False)])
def test_a_genre_with_a_sliver_of_one_period_is_new_in_the_other(early_words, is_new):
    genres = ["written", "spoken"] * 10
    sizes = [early_words if genre == "spoken" else 100 for genre in genres] + [30, 100] * 10
    text = [" ".join(WORDS[at % len(WORDS)] for at in range(size)) for size in sizes]
    table = pd.DataFrame({"year": [1900] * 20 + [2000] * 20, "genre": genres * 2, "text": text})
    units = Units(lexshift.read_corpus(table, every=100))
    assert units.control.strata == ("genre",)
    assert units.is_new(Split(1, 2)).sum() == 10 * is_new
