import pytest

from lexshift.engine.settings import Settings, parse_assignments
from lexshift.errors import InputError


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "params.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Settings.load(path)

    return load


def test_a_file_sets_keys_and_names_get_their_usual_spelling(load):
    settings = load(
        "runs: 3\nmodels: [OP, op, dwe]\nthresholds: μ-σ, fixed:.70\nseed:\ntri:\n"
        "dwe: {lambda: 2, tau: 1e2}\nTR.sampling: 1e-4\n"
    )
    assert (settings.runs, settings.seed, settings.models) == (3, 0, ("op", "dwe"))
    assert settings.thresholds == ("mu-sigma", "fixed:0.7")
    model = settings.model("dwe", seed=4)
    assert (model.lambda_, model.tau, model.gamma, model.random_state) == (2, 100, 100, 4)
    assert settings.model("tr").sampling == 0.0001


def test_no_file_and_an_empty_one_give_the_defaults(load):
    assert load("") == load("\ufeff# nothing\r\n") == Settings.load(None)
    assert Settings().runs == 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run: 3", "Unknown key 'run'. Did you mean 'runs'"),
        ("twek: {dim: 3}", "Did you mean 'twec'"),
        ("dwe: {lamda: 3}", "dwe: Unknown key 'lamda'. Did you mean 'lambda'"),
        ("dwe: {random_state: 3}", "dwe: Unknown key 'random_state'"),
        ("dwe: {1: 3}", "dwe"),
        ("sections: {}", "Unknown key 'sections'"),
        ("twec: {negatives: 0}", "twec: negatives is 0, but it should be greater than or equal to 1"),
        ("tri: {dim: 4}", "seeds is 10, more than dim"),
        ("op: {base: ppmi-svd, backend: gensim}", "only the base sgns"),
        ("twec: 5", "holds a model's parameters"),
        ("runs: 0", "runs is 0"),
        ("runs: true", "runs is True, but it should be a number"),
        ("seed: -1", "seed is -1"),
        ("models: []", "models is"),
        ("models: [twek]", "Did you mean 'twec'"),
        ("thresholds: [mu-sgima]", "Did you mean 'mu-sigma'"),
        ("thresholds: [0.7]", "0.7"),
        ("measure: cosin", "Did you mean 'cosine'"),
        ("move_weight: 2", "move_weight is 2"),
        ("ensemble: {model: [op]}", "Did you mean 'models'"),
        ("ensemble: {1: 2}", "is 1, but it should be a valid string"),
        ("ensemble: {models: [ensemble]}", "should list the models"),
        ("ensemble: {models: 3}", "models is 3"),
        ("runs: 1\nruns: 2", "duplicate key"),
        ("runs: [1", "line 1"),
        ("seed: 2020-13-45", "not valid YAML"),
        ("- runs", "keys and values"),
        (b"\xff\x00\x01", "not valid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(load, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        load(text)
    assert "\n" not in str(refusal.value)


def test_flags_reach_the_chosen_models_that_have_them_and_set_wins(load):
    base = load("models: [tri, dwe, frequency]\ndwe: {tau: 1, epochs: 9}")
    settings = base.with_flags(
        {"dim": 20, "epochs": 2, "window": None}, parse_assignments(["dwe.dim=30", " runs = 2"])
    )
    dwe = settings.model("dwe")
    assert (settings.model("tri").dim, dwe.dim, dwe.epochs, dwe.tau, dwe.window) == (20, 30, 2, 1, 5)
    assert (settings.runs, settings.model("op").dim) == (2, 300)
    assert base.model("dwe").epochs == 9


@pytest.mark.parametrize("members", ["ensemble.models=[tr, dwe]", "ensemble={models: [tr, dwe]}"])
def test_flags_reach_models_and_members_that_set_chooses(members):
    settings = Settings().with_flags({"dim": 20}, parse_assignments(["models=ensemble", members]))
    assert settings.members("ensemble") == ("tr-all", "dwe")
    assert [settings.model(name).dim for name in ("tr-all", "dwe", "op")] == [20, 20, 300]


def test_a_flag_that_no_chosen_model_has_is_refused():
    with pytest.raises(InputError, match="--epochs has no effect on tri"):
        Settings(models=["tri"]).with_flags({"epochs": 3}, {})


@pytest.mark.parametrize("text", ["dwe.tau", "dwe.tau=", "dwe.tau=[1", "dwe.tau=2020-13-45"])
def test_set_needs_a_key_and_a_value(text):
    with pytest.raises(InputError, match="KEY=VALUE"):
        parse_assignments([text])


def test_a_description_holds_what_bears_on_that_model_alone():
    settings = Settings().updated({"measure": "move", "dwe.tau": 7, "twec.dim": 9})
    changed = settings.updated({"dwe.tau": 8, "thresholds": "gmm"})
    assert {"tau": 7, "lambda": 10, "measure": "move", "runs": 10}.items() <= settings.describe("dwe").items()
    assert settings.describe("op") == changed.describe("op")
    assert "measure" not in settings.describe("frequency")
    assert settings.describe("ensemble")["twec.dim"] == 9
