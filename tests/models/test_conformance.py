"""What every entry of `MODELS` must do, in each of its variants."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from models.formulas import cosines, scores_by_word
from sklearn.base import clone

from corpora import CHANGED, STABLE, TARGETS, corpus_of, topical
from lexshift.engine.registry import model_name
from lexshift.errors import InputError
from lexshift.models import MODELS, TRI, check_model
from lexshift.progress import redirected

VARIANTS = {
    **{name: (name, {}) for name in MODELS},
    "twec cbow": ("twec", {"architecture": "cbow"}),
    "op cca": ("op", {"alignment": "cca"}),
    "op ppmi-svd": ("op", {"base": "ppmi-svd"}),
    "op gensim": ("op", {"backend": "gensim"}),
}
OUT_OF_RANGE = {
    "min_count": [0, 1.5, True, "many", None],
    "max_words": [0],
    "random_state": [-1, 2**63, None],
    "dim": [0, 10**6],
    "window": [0, -1],
    "epochs": [0],
    "negatives": [0],
    "sampling": [-0.1, 1.1, float("nan")],
    "rate": [0, float("inf")],
    "threads": [0],
    "architecture": ["glove"],
    "seeds": [0, 301],
    "lambda_": [0],
    "gamma": [-1],
    "tau": [-1, float("inf"), 1e300],
    "compass_share": [2],
    "base": ["svd"],
    "alignment": ["none"],
    "backend": ["torch"],
    "collocates": [0],
    "encoder": ["", 3],
    "layer": [0, 2],
    "manner": ["cls", "pieces"],
    "uses": [0],
    "distance": ["jsd"],
    "cut": [0, 2.5],
    "witness": [3],
}
DEGENERATE = {
    "one-word sentences": [["a", "b"] * 6] * 2,
    "one word": [["a a a a a a"]] * 2,
    "one token": [["a"]] * 2,
    "two words": [["a b"] * 6] * 2,
    "nothing shared": [["a b"] * 6, ["c d"] * 6],
    "only the target shared": [["a b"] * 6, ["a d"] * 6],
    "a foreign middle": [["a b"] * 6, ["c d"] * 6, ["a b"] * 6],
    "a middle of rare words": [["a b"] * 6, ["c d"], ["a b"] * 6],
    "a middle of lone words": [["a b"] * 6, ["a", "b"], ["a b"] * 6],
    "a last period of lone words": [["a b"] * 6, ["a", "b"]],
}
REFUSABLE = {"one token", "nothing shared", "a foreign middle", "a middle of rare words"}


@pytest.fixture(params=VARIANTS)
def make(request):
    """Builds this variant, at a size that suits a small corpus."""
    name, variant = VARIANTS[request.param]
    small = {"dim": 12, "sampling": 0.01, "seeds": 4, "encoder": "corpus", "peers": 10_000}
    small = {key: value for key, value in small.items() if key in MODELS[name]().get_params()}
    return lambda **parameters: MODELS[name](**{**small, **variant, **parameters})


def test_it_passes_the_suite_that_users_import(make):
    assert check_model(make()) is None


@pytest.mark.parametrize(
    ("flaw", "rule"),
    [
        ("unseeded", "same bytes"),
        ("silent", "add up to 1"),
        ("blind", "obvious change"),
        ("double", "float32"),
        ("not random", "is_random"),
        ("refusing", "No corpus will do"),
    ],
)
def test_the_suite_fails_a_model_with_a_flaw(flaw, rule):
    @dataclass(kw_only=True, eq=False)
    class Flawed(TRI):
        is_random = flaw != "not random"

        def _spaces(self, corpus, vocabulary, advance):
            if flaw == "refusing":
                raise InputError("No corpus will do.")
            spaces = super()._spaces(
                corpus, vocabulary, (lambda share: None) if flaw == "silent" else advance
            )
            if flaw == "unseeded":
                spaces[0].vectors[:] += np.random.default_rng().normal(0, 1e-3, spaces[0].vectors.shape)
            if flaw == "double":
                spaces[0] = replace(spaces[0], vectors=spaces[0].vectors.astype(float))
            if flaw == "blind":
                for space in spaces:
                    space.vectors[:] = 1
            return spaces

    with pytest.raises((AssertionError, InputError), match=rule):
        check_model(Flawed(dim=12))


def test_the_constructor_only_stores_and_scikit_learn_can_clone(make):
    marks = {key: object() for key in make().get_params()}
    assert vars(make(**marks)) == make(**marks).get_params() == marks
    model = make(min_count=3)
    assert clone(model).get_params() == model.get_params()
    assert model.set_params(min_count=4) is model
    assert model.min_count == 4
    assert type(model).from_parameters(model.parameters()).get_params() == model.get_params()


@pytest.mark.parametrize("periods", [2, 4])
def test_scores_compare_the_first_period_with_the_last_and_find_the_change(make, corpora, periods):
    corpus, shares = corpora[periods], []
    with redirected(shares.append):
        model = make().fit(corpus, TARGETS)
    assert sum(shares) == pytest.approx(1)
    assert (np.diff(model.ids_) > 0).all()
    assert np.isfinite(model.scores_).all()
    scores = scores_by_word(model, corpus)
    assert ("ban" in scores) == model.scores_dictionary
    if model.similarity_ is not None:
        assert model.needs_uses or np.array_equal(model.scores_, 1 - model.similarity_)
        assert (np.abs(model.similarity_) <= 1 + 1e-6).all()
        assert min(map(scores.get, CHANGED)) > max(map(scores.get, STABLE))
    for space, counts in zip(model.spaces_, corpus.counts, strict=False):
        assert len(space.vectors) == len(space.ids)
        assert counts[space.ids].all()
    if model.takes_measure:
        assert [space.vectors.shape[1] for space in model.spaces_] == [12] * periods
        ends = (space.vectors[space.rows(model.ids_)] for space in model.spaces_[:: periods - 1])
        np.testing.assert_allclose(model.similarity_, cosines(*ends), atol=1e-5)


def test_a_target_needs_both_periods_but_neither_min_count_nor_a_place_in_max_words(make, corpus):
    targets = ["rare", "gone", "newcomer", "nowhere", "mouse", "mouse"]
    scored = scores_by_word(make(min_count=5).fit(corpus, targets), corpus).keys()
    assert scored & {*targets, "seldom"} == {"rare", "mouse"}
    capped = make(max_words=50).fit(corpus, targets)
    assert {"rare", "mouse"} <= scores_by_word(capped, corpus).keys()
    assert len(capped.ids_) <= 52


def test_parameters_out_of_range_are_refused_by_name(make, corpus):
    for key in make().get_params():
        for value in OUT_OF_RANGE[key]:
            with pytest.raises(InputError, match=key.rstrip("_")):
                make(**{key: value}).fit(corpus)


def test_one_period_is_refused(make, tmp_path):
    with pytest.raises(InputError, match="one period"):
        make().fit(corpus_of(topical(sentences=20)[:1], tmp_path / "corpus"))


@pytest.fixture(scope="module")
def degenerate(tmp_path_factory):
    return {name: corpus_of(text, tmp_path_factory.mktemp("corpus")) for name, text in DEGENERATE.items()}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", DEGENERATE)
def test_a_degenerate_corpus_gets_finite_scores_or_a_refusal(make, degenerate, name):
    for targets in (None, ["a"]):
        try:
            model = make().fit(degenerate[name], targets)
        except InputError as error:
            assert name in REFUSABLE or make().get_params().get("alignment") == "cca", error
            continue
        assert model.scores_.shape == model.ids_.shape
        assert np.isfinite(model.scores_).all()
        assert all(np.isfinite(space.vectors).all() for space in model.spaces_)


@pytest.mark.parametrize("name", ["twec", "op", "tr"])
def test_the_highest_rate_and_the_widest_window_do_not_overflow(corpus, name):
    model = MODELS[name](dim=7, rate=0.5, window=1000, negatives=30, sampling=0).fit(corpus, TARGETS)
    assert set(TARGETS) <= scores_by_word(model, corpus).keys()


def test_defaults_are_the_papers():
    word2vec = {"dim": 300, "window": 5, "epochs": 5, "negatives": 5, "sampling": 0.001}
    expected = {
        **dict.fromkeys(["twec", "op", "tr", "tr-all"], word2vec),
        "tri": {"dim": 300, "window": 5, "seeds": 10, "sampling": 0.001},
        "dwe": {"dim": 100, "window": 5, "epochs": 5, "lambda": 10, "gamma": 100, "tau": 50},
    }
    for name, parameters in expected.items():
        assert parameters.items() <= MODELS[name]().parameters().items()


def test_names():
    assert [model_name(name) for name in ("OP", " tr", "Ensemble")] == ["op", "tr", "ensemble"]
    with pytest.raises(InputError, match="Did you mean 'twec'"):
        model_name("twek")
