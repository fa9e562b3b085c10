"""Copies and controls make no call and hide none, and the concordance keeps every use."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from change.test_chance import QUICK, TOPICS, called, documents

import lexshift
from lexshift.api.reading import with_targets
from lexshift.corpus.aside import set_aside
from lexshift.corpus.copies import copied_sentences
from lexshift.errors import InputError
from lexshift.views.ranking import print_ranking


@pytest.fixture(scope="module")
def early():
    return documents(40, 0, guests={"mouse": 0, "bread": 1})


@pytest.fixture(scope="module")
def late():
    return documents(40, 1, year=2000, guests={"mouse": 5, "bread": 1})


def misread(text, seed):
    rng = random.Random(seed)
    return "".join(rng.choice("xyzq") if c.islower() and rng.random() < 0.03 else c for c in text)


def copied_tokens(corpus):
    return [int(np.diff(corpus.offsets(p)) @ own) for p, own in enumerate(copied_sentences(corpus))]


@pytest.mark.parametrize("seed", range(3))
def test_reprints_with_misread_letters_count_once_and_stay_in_the_concordance(early, late, seed):
    odd = documents(3, 7 + seed, year=2000, guests={"bread": 9})
    reprints = [odd.assign(text=[misread(text, copy + seed) for text in odd.text]) for copy in range(10)]
    text = early, pd.concat([late, odd, *reprints])
    result, once = lexshift.detect(*text, **QUICK), lexshift.read_corpus(early, pd.concat([late, odd]))
    assert result.corpus.sizes == pytest.approx(once.sizes, rel=0.01)
    assert called(result.table) == {"mouse"} and "Copies count once" in " ".join(result.notes)
    as_it_is = lexshift.detect(*text, as_is=True, **QUICK)
    assert as_it_is.corpus.sizes[1] > 1.5 * once.sizes[1]
    uses = result.uses("bread")
    assert (uses.pop("aside") == "").sum() == result.corpus.counts[:, result.corpus.find("bread")].sum()
    assert uses.drop(columns="sense").equals(as_it_is.uses("bread").drop(columns="sense"))


def test_doubled_documents_hide_no_change(early, late):
    plain = lexshift.detect(early, late, **QUICK).table
    doubled = lexshift.detect(early, pd.concat([late, late.sample(frac=0.4, random_state=0)]), **QUICK).table
    pd.testing.assert_frame_equal(doubled, plain)


def test_a_use_keeps_its_id_whichever_of_its_neighbours_are_set_aside(early, late):
    text = early, pd.concat([late, late[:10]])
    ids = [
        lexshift.detect(*text, targets=["mouse"], **options, **QUICK).uses("mouse").id.tolist()
        for options in ({"as_is": True}, {}, {"balance": True})
    ]
    assert ids[0] == ids[1] == ids[2] and len(set(ids[0])) == len(ids[0])


def test_a_passage_is_found_inside_another_document_and_inside_one_file(early, late):
    passage = " ".join(re.findall(r"[^.]+\.", early.text[0])[:30])
    quoting = late.assign(
        text=[*late.text[:-1], late.text.iloc[-1] + " " + misread(passage, 0) + " " + late.text[0][:60]]
    )
    assert copied_tokens(lexshift.read_corpus(early, quoting)) == [
        0,
        pytest.approx(len(passage.split()), abs=30),
    ]
    one_file = pd.DataFrame({"text": [" ".join([*late.text, late.text[3]])]})
    assert copied_tokens(lexshift.read_corpus(early, one_file)) == [0, len(late.text[3].split())]


@pytest.mark.parametrize(
    "dates",
    [("1960", "1969"), ("1960-02-11", "1960-11-02"), ("11.2.1960", "2.11.1960"),
     ("May 3, 1960", "April 1, 1961"), ("9 March 1960", "1960-04-01")],
)  # fmt: skip
@pytest.mark.parametrize("step", [1, -1])
def test_the_earliest_copy_counts_whatever_the_order_of_the_input(early, late, dates, step):
    pair = pd.DataFrame({"date": dates, "text": [misread(early.text[0], 0), early.text[0]]})
    others = pd.concat([early[1:4].assign(date="1965"), late[:4].assign(date="2000")])[["date", "text"]]
    corpus = with_targets(lexshift.read_corpus(pd.concat([pair, others])[::step], every=20), [])[0]
    aside = corpus.documents_aside()
    assert aside[["date", "tokens"]].to_numpy().tolist() == [[dates[1], len(early.text[0].split())]]


@pytest.mark.parametrize("seed", range(3))
def test_the_same_text_counts_in_any_order_and_the_cleaner_of_two_copies(early, late, seed):
    reprints = late[:3].assign(text=[misread(text, seed) for text in late.text[:3]], title="reprint")
    text = pd.concat([reprints, late[:8].assign(title="first")]).sample(frac=1, random_state=seed)
    corpus = with_targets(lexshift.read_corpus(early[:8], text), [])[0]
    assert corpus.documents_aside().document.str.contains("reprint").tolist() == [True] * 3


def test_a_new_edition_and_another_group_keep_their_own_copy(early):
    assert copied_tokens(lexshift.read_corpus(early, early)) == [0, 0]
    both = pd.concat(
        [early.assign(town="Ash"), early[:3].assign(town="Birch"), documents(9, 5, town="Birch")]
    )
    assert copied_tokens(lexshift.read_corpus(both, group_by="town")) == [0, 0]


def test_a_short_reply_that_many_make_is_no_copy(early, late):
    replies = late.assign(text=late.text + " Anon good mouse. " * 3)
    result = lexshift.detect(early, replies, **QUICK)
    assert result.corpus.whole is result.corpus
    assert result.table.set_index("word").loc["mouse", ["changed", "warning"]].tolist() == [1, ""]


@pytest.mark.parametrize("control", [{"unit": "author"}, {"within": "genre"}, {"balance": True}])
def test_a_control_takes_nothing_from_the_concordance(early, late, control, tmp_path):
    columns = {"author": ["Prolific"] * 25 + list("abcdefghijklmno"), "genre": ["law"] * 30 + ["sea"] * 10}
    text = (
        early.assign(**columns),
        late[10:].assign(**{name: values[10:] for name, values in columns.items()}),
    )
    options = {"targets": ["mouse", "bala bama"], "as_is": True, **QUICK}
    whole, result = (lexshift.detect(*text, **options, **asked) for asked in ({}, control))
    assert result.corpus.sizes.sum() < 0.95 * whole.corpus.sizes.sum()
    assert result.table.count_1[0] < whole.table.count_1[0]
    result.save(tmp_path / "saved")
    for opened in (result, lexshift.load(tmp_path / "saved")):
        assert (
            opened.uses(["mouse", "bala bama"])
            .drop(columns="aside")
            .equals(whole.uses(["mouse", "bala bama"]))
        )
        assert len(opened.uses("mouse", where="genre=sea")) == len(whole.uses("mouse", where="genre=sea"))


@pytest.mark.parametrize("seed", range(5))
def test_any_sentences_can_be_set_aside_twice_and_none_is_lost(early, late, seed, tmp_path):
    rng, corpus = (
        np.random.default_rng(seed),
        lexshift.read_corpus(early[:4].assign(n=list("abcd")), late[:3]),
    )

    def sentences(text, period):
        found = [
            (text.sentence(period, s), text.sentence_words(period, s))
            for s in range(len(text.offsets(period)) - 1)
        ]
        cells = text.metadata(period, "n")
        return [
            (*own, cells[d])
            for own, d in zip(found, text.document_of(period, np.arange(len(found))), strict=True)
        ]

    edited, expected = corpus, [sentences(corpus, period) for period in (0, 1)]
    for step in "ab":
        kept = [rng.random(len(own)) < rng.uniform(0.3, 1) for own in expected]
        edited = set_aside(edited, kept, tmp_path / step, {})
        expected = [
            [s for s, k in zip(own, keep, strict=True) if k] for own, keep in zip(expected, kept, strict=True)
        ]
    for period in (0, 1):
        assert sentences(edited, period) == expected[period]
        everything = sentences(edited.whole, period)
        assert [everything[s] for s in np.argsort(edited.reading_order(period))] == sentences(corpus, period)
        assert (
            edited.counts[period].tolist()
            == np.bincount(edited.tokens(period), minlength=len(corpus.words)).tolist()
        )
    assert edited.digest != corpus.digest


def test_a_word_that_is_rare_and_then_common_is_in_a_list():
    def period(seed, topic, **uses):
        rng, text = random.Random(seed), documents(60, seed)
        for word, count in uses.items():
            for index in range(count):
                text.loc[index % 60, "text"] += (
                    f" {' '.join(rng.sample([*TOPICS[topic]], 8)).capitalize()} {word}."
                )
        return text

    result = lexshift.detect(period(0, 0, mouse=11, modem=4), period(1, 5, mouse=252, modem=110), **QUICK)
    assert (result.table.word[0], result.table.changed[0]) == ("mouse", 1)
    assert result.appeared.word.tolist() == ["modem"]


def test_the_summary_counts_the_words_that_could_not_be_judged(early, late, capsys, tmp_path):
    rare = early.assign(text=early.text.mask(early.index == 0, early.text + " Bala once bama."))
    with pytest.warns(lexshift.LexshiftWarning, match="nowhere"):
        result = lexshift.detect(
            rare, late.assign(text=late.text + " Once."), targets=["mouse", "once", "nowhere"], **QUICK
        )
    print_ranking(result, 5, with_words=False)
    assert "2 of the 3 could not be judged" in capsys.readouterr().err
    assert "1 of 3 words changed, 2 could not be judged" in repr(result)
    assert [(own.rank, own.ranked) for own in map(result.explain, ["mouse", "once"])] == [(1, 1), (None, 1)]
    result.report(tmp_path / "page.html")
    page = " ".join((tmp_path / "page.html").read_text("utf-8").split())
    assert "Of 3 chosen words" in page and "2 of the 3 could not be judged" in page
    assert "We scored 1 chosen word " in page and "lexshift gave 1 warning" in page


def test_a_star_stands_for_any_letters(early, late):
    result = lexshift.detect(early, late, targets=["mouse"], **QUICK)
    words = sorted(word for word in TOPICS[0] if word.startswith("ba"))
    assert result.uses("Ba*").equals(result.uses(words))
    assert set(result.uses("b*a mouse").match.str.lower().str.fullmatch("b..a mouse")) == {True}
    with pytest.raises(InputError, match="Nothing in the text matches"):
        result.uses("x*")
    with pytest.raises(InputError, match="takes a pattern"):
        result.plot("mouse*", "never.png")


@pytest.mark.parametrize("width", [4, 9])
def test_periods_whose_sentences_end_in_unlike_ways_are_read_alike(early, late, tmp_path, width):
    words = re.findall(r"\w+", " ".join(early.text).lower())
    (tmp_path / "a.txt").write_text(
        "\n".join(" ".join(words[at : at + width]) for at in range(0, len(words), width))
    )
    words = " ".join(late.text).split()
    (tmp_path / "b.txt").write_text("\n".join(" ".join(words[at : at + 4]) for at in range(0, len(words), 4)))
    corpus = with_targets(lexshift.read_corpus(tmp_path / "a.txt", tmp_path / "b.txt"), [])[0]
    assert [round(np.diff(corpus.offsets(period)).mean()) for period in (0, 1)] == [width, width]
    assert ["read again" in note for note in corpus.notes] == [True] * (width == 4)
