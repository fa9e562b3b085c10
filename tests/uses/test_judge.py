"""The judge and the search, with vectors that are made to order."""

import zlib
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from corpora import corpus_of
from lexshift.change.chance import CANNOT_TELL, chance_test
from lexshift.change.meaning import chances_of_holding, judged
from lexshift.corpus.splits import NO_WORDS
from lexshift.encoders.base import TAGS, Encoder
from lexshift.progress import unseen
from lexshift.uses import survey
from lexshift.uses.found import Found
from lexshift.uses.survey import FEW_WORDS, Surveyor
from lexshift.uses.table import UseTable

SECOND = {  # the share of a word's second sense in each period, and that sense's class
    "gained": (0, 0.5, "NOUN"),
    "lost": (0.5, 0, "NOUN"),
    "shifted": (0.2, 0.8, "NOUN"),
    "held": (0.5, 0.5, "NOUN"),
    "close": (0, 0.22, "NOUN"),
    "verbed": (0, 0.6, "VERB"),
    "named": (0, 0.6, "NAME"),
    "unseen": (0, 0.5, "NOUN"),
}
WORDS = [*SECOND, *(f"w{number}" for number in range(FEW_WORDS))]


@dataclass(frozen=True)
class Made(Encoder):
    """Each word and sense has a direction. `drift` moves all later uses."""

    noise: float = 0.08
    drift: float = 0
    cut, is_costly, is_centred = 0.125, True, True

    @property
    def identity(self):
        return repr(self)

    def senses(self, uses):
        names = [uses.corpus.words[word] for word in uses.words]
        shares = [SECOND.get(name, (0, 0))[period] for name, period in zip(names, uses.periods, strict=True)]
        is_second = uses.sentences * 0.618 % 1 < shares
        return list(zip(names, is_second.tolist(), strict=True))

    def encode(self, uses, advance=unseen):
        senses = self.senses(uses)
        axes = {
            own: np.random.default_rng(zlib.crc32(repr(own).encode())).normal(0, 1, 32) for own in {*senses}
        }
        noise = np.random.default_rng(0).normal(0, self.noise, (9973, 32))
        vectors = np.array([axes[own] / np.linalg.norm(axes[own]) for own in senses])
        vectors += noise[(uses.positions * 2 + uses.periods) % len(noise)]
        vectors[:, 0] += self.drift * uses.periods
        return vectors.astype(np.float32)

    def tagged(self, uses, advance=unseen):
        names = [SECOND[word][2] if is_second else "NOUN" for word, is_second in self.senses(uses)]
        return self.encode(uses), (np.array(names)[:, None] == np.array(TAGS)).astype(np.float32)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    random = np.random.default_rng(0)
    text = [[" ".join(random.permutation(WORDS)) for _ in range(120)] for _ in range(2)]
    return corpus_of(text, tmp_path_factory.mktemp("text") / "corpus")


def surveyed(corpus, words=(), encoder=Made(), leads=(), seed=0):
    """A list of these words or, without any, a search whose glance ranks `unseen` last."""
    ids, sifted = np.array([corpus.find(word) for word in words or WORDS]), survey._sifted
    targets, others = (ids, NO_WORDS) if words else (NO_WORDS, ids)

    def overlooking(*given):
        return dict(sorted(sifted(*given).items(), key=lambda item: item[0] == corpus.find("unseen")))

    with patch.object(survey, "_sifted", overlooking):
        surveyor = Surveyor(UseTable(corpus, encoder), 100, Made.cut, "moved", seed)
        own = surveyor.survey(targets, others, list(map(corpus.find, leads)), unseen)
    return Found.of_tables(corpus, own.clusters, own.profiles, own.judgements), ids


def kinds(corpus, found, ids):
    return dict(zip((corpus.words[word] for word in ids), judged(corpus, found, ids).kinds, strict=True))


@pytest.fixture(scope="module")
def listed(corpus):
    return surveyed(corpus, [*SECOND, "w0"])


def test_each_kind_of_change_is_told_from_several_steady_senses(corpus, listed):
    found = kinds(corpus, *listed)
    assert [found[word] for word in ("gained", "lost", "shifted")] == ["gained", "lost", "shifted"]
    assert [found[word] for word in ("held", "w0", "verbed", "named")] == ["same", "same", "grammar", "name"]
    assert abs(listed[0].judgements[corpus.find("w0")].moved) < 0.02


def test_a_word_that_is_called_on_the_strength_of_its_list_says_so(corpus, listed):
    found, word = listed[0], corpus.find("shifted")
    ids = np.array([word, *map(corpus.find, ("gained", "lost"))])
    for p, alone in ((0.04, "shifted"), (0.12, "same")):
        own = replace(found, judgements=found.judgements | {word: found.judgements[word]._replace(p=p)})
        assert [kinds(corpus, own, words)["shifted"] for words in (ids, ids[:1])] == ["shifted", alone]
        assert ("called only because" in judged(corpus, own, ids).chance.warnings[0]) == (alone == "same")


def test_only_a_word_in_doubt_gets_the_largest_sample(corpus, listed):
    sizes = {word: len(listed[0].senses[corpus.find(word)].rows) for word in ("gained", "w0", "close")}
    assert sizes == {"gained": 80, "w0": 80, "close": 200}


def test_a_search_judges_as_a_list_does_and_what_it_only_glanced_at_is_unknown(corpus, listed):
    found, ids = surveyed(corpus, leads=["unseen"])
    for word in map(corpus.find, ("gained", "lost", "shifted", "close", "unseen")):
        assert found.judgements[word] == listed[0].judgements[word]
    meanings = judged(corpus, found, ids)
    assert (meanings.kinds == "unknown").sum() == meanings.is_glanced.sum() == len(WORDS) - 51
    assert f"{len(WORDS) - 51} of the words got only a glance" in meanings.notes(meanings.has_changed)[-1]
    # The correction counts every word of the search, and not only those that were chosen.
    of_all = np.where(meanings.is_glanced, chance_test(corpus, ids).p, meanings.chance.p)
    expected = np.where(meanings.is_glanced, np.nan, false_discovery_control(of_all))
    np.testing.assert_allclose(meanings.chance.q, expected)


def test_a_word_that_cannot_be_told_is_not_counted_as_glanced_at_too(corpus):
    meanings = judged(corpus, *surveyed(corpus))
    warnings = meanings.chance.warnings.astype(object)
    warnings[np.flatnonzero(meanings.is_glanced)[:3]] = f"{CANNOT_TELL}: too few documents use it"
    meanings = meanings._replace(chance=replace(meanings.chance, warnings=warnings.astype(str)))
    assert meanings.notes(meanings.has_changed)[-1].startswith(
        f"{meanings.is_glanced.sum() - 3} of the words"
    )


def test_a_search_names_the_witnesss_changed_words_before_it_glances_at_any(corpus, listed, capsys):
    surveyed(corpus, leads=["held", "unseen"])
    first, *_, last = capsys.readouterr().err.splitlines()
    assert first == "Provisional: of the words judged so far, these have clearly changed: unseen."
    called = {word for word, kind in kinds(corpus, *listed).items() if kind in ("gained", "lost", "shifted")}
    assert set(last.rstrip(".").split(": ")[-1].split(", ")) == called


def test_what_moves_every_word_is_no_change_of_meaning(corpus):
    found = kinds(corpus, *surveyed(corpus, ["gained", "held", "w0", "w1"], Made(drift=0.4)))
    assert list(found.values()) == ["gained", "same", "same", "same"]


def test_an_encoder_that_reads_nothing_says_so_and_calls_nothing(corpus):
    meanings = judged(corpus, *surveyed(corpus, ["gained", "held"], Made(noise=3)))
    assert list(meanings.kinds) == ["unknown", "unknown"]
    assert "cannot read this text" in meanings.notes(meanings.has_changed)[0]


def test_a_called_word_has_senses_that_show_its_move_however_coarse_the_cut(corpus):
    word, table = corpus.find("gained"), UseTable(corpus, Made())
    found = Surveyor(table, 100, 2, "moved", 0).survey(np.array([word]), NO_WORDS, (), unseen)
    assert found.clusters["sense"].max() == 2


@dataclass(frozen=True)
class Narrow(Made):
    """The two groups of `held` are distinct, but far nearer to each other than two senses are."""

    def encode(self, uses, advance=unseen):
        vectors = super().encode(uses)
        vectors[uses.words == uses.corpus.find("held"), 0] += 2.2
        return vectors


@pytest.mark.parametrize(("encoder", "senses"), [(Made(), 2), (Narrow(), 1)])
def test_a_word_whose_uses_all_lie_close_together_has_one_sense(corpus, encoder, senses):
    table, words = UseTable(corpus, encoder), np.array([corpus.find("held")])
    found = Surveyor(table, 100, Made.cut, "moved", 0).survey(words, NO_WORDS, (), unseen)
    assert found.clusters["sense"].max() == senses


def test_the_share_of_changed_words_is_learnt_from_the_words():
    among_steady = chances_of_holding(np.array([0.25, *[0] * 99]), np.arange(100) < 1)[0]
    among_moved = chances_of_holding(np.array([0.25, *[0.6] * 99]), np.ones(100, bool))[0]
    assert among_moved < 0.05 and among_steady > 0.8
