"""Find a transformer's files, in a folder or on the Hugging Face hub. Only data is fetched, never code."""

import json
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lexshift.errors import InputError
from lexshift.files import digest, file_digest
from lexshift.progress import note

_DESCRIPTIONS = ["*.json", "*.txt", "*.model", "*.codes"]
_TOKENISERS = ["tokenizer.json", "vocab.*", "*.model"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # the second only if there is no first
_WITHOUT = "`--encoder corpus` needs neither PyTorch nor a download."


def check_installed(name: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            f"The encoder {name} needs PyTorch and transformers. Run `make encoders` in lexshift's "
            f"folder, or install lexshift with its extra `encoders`. {_WITHOUT}"
        )


def folder_of(name: str) -> Path:
    """The folder with the model's files. They are downloaded once, and the hub is not asked again."""
    check_installed(name)
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _from_hub(name)
    if lacking := _lacking(folder):
        raise InputError(f"The encoder {name} has no {lacking}. Give a model as `save_pretrained` writes it.")
    return folder


def read_config(name: str, folder: Path) -> dict[str, Any]:
    """The model's `config.json`, unless it is not one of a BERT-like model that transformers knows."""
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (ValueError, TypeError):
        raise InputError(f"{folder / 'config.json'} is damaged. Fetch or save the encoder again.") from None
    if "auto_map" in config:
        raise InputError(
            f"The encoder {name} brings code of its own, which lexshift never runs. Use another."
        )
    config.setdefault("num_hidden_layers", config.get("n_layers"))
    if config.get("is_encoder_decoder") or not config["num_hidden_layers"]:
        raise InputError(
            f"{name} is a {config.get('model_type')} model. Give a BERT-like one as the encoder."
        )
    return config


def version_of(name: str) -> str:
    """What a model is called in keys: its name on the hub, or a hash of the files in its folder."""
    if not (folder := Path(name).expanduser()).is_dir():
        return name
    files = sorted({file for pattern in (*_DESCRIPTIONS, *_WEIGHTS) for file in folder.glob(pattern)})
    return digest([_digest(file.resolve(), file.stat().st_mtime_ns) for file in files])


@cache
def _digest(file: Path, modified: int) -> str:
    return file_digest(file)


def _from_hub(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    with suppress(ValueError):  # not a name that the hub could have
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not _lacking(Path(config).parent):
            return Path(config).parent
    note(f"Downloading the encoder {name}")
    try:
        # The weights come last, so a folder that has them is whole.
        for patterns in (_DESCRIPTIONS, *([pattern] for pattern in _WEIGHTS)):
            folder = Path(snapshot_download(name, allow_patterns=patterns))
            if patterns != _DESCRIPTIONS and _has(folder, _WEIGHTS):
                break
    except Exception as error:  # the hub's client also lets those of its HTTP library through
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise InputError(
            f"The encoder {name} is not a folder, and could not be downloaded from the Hugging Face hub: "
            f"{reason}. Check its name and the network, or give a folder that holds it. {_WITHOUT}"
        ) from None
    return folder


def _lacking(folder: Path) -> str:
    parts = {"config.json": ["config.json"], "tokeniser": _TOKENISERS, "weights": _WEIGHTS}
    return " and no ".join(part for part, patterns in parts.items() if not _has(folder, patterns))


def _has(folder: Path, patterns: list[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)
