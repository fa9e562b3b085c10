"""Find an untuned transformer's files, in a folder or on the hub. Only data is fetched, never code."""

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
WITHOUT = "`--encoder corpus` needs no download."


def check_installed(name: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            f"The encoder {name} needs PyTorch and transformers. Run `make encoders` in lexshift's "
            "folder, or install lexshift with its extra `encoders`. lexshift's own encoders need neither, so "
            "you can also leave out --encoder, or give `--encoder corpus`."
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
    if _reads_leftwards(config):
        raise InputError(
            f"{name} is a {config.get('model_type')} model, in which a word sees only the text before it. "
            "Give a BERT-like one as the encoder."
        )
    return config


def _reads_leftwards(config: dict[str, Any]) -> bool:
    from transformers.models.auto import modeling_auto as kinds

    kind = config.get("model_type")
    is_generator = kind in kinds.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
    return bool(config.get("is_decoder")) or (
        is_generator and kind not in kinds.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    )


def version_of(name: str) -> str:
    """What a model is called in keys: its name and commit on the hub, or a hash of its folder's files."""
    if not (folder := Path(name).expanduser()).is_dir():
        cached = _cached(name)
        return f"{name}@{cached.name}" if cached else name  # the hub's cache names a folder after its commit
    files = sorted({file for pattern in (*_DESCRIPTIONS, *_WEIGHTS) for file in folder.glob(pattern)})
    return digest(list(map(checksum, files)))


def checksum(file: Path) -> str:
    """The file's SHA-256. It is read again only if it has changed."""
    status = file.stat()
    return _checksum(file.resolve(), status.st_mtime_ns, status.st_size)


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")


@cache
def _checksum(file: Path, modified: int, size: int) -> str:
    return file_digest(file)


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # not a name that the hub could have
        if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
            return Path(config).parent
    return None


def _from_hub(name: str) -> Path:
    from huggingface_hub import snapshot_download

    if (cached := _cached(name)) and not _lacking(cached):
        return cached
    note(f"Downloading the encoder {name}")
    try:
        # The weights come last, so a folder that has them is whole.
        for patterns in (_DESCRIPTIONS, *([pattern] for pattern in _WEIGHTS)):
            folder = Path(snapshot_download(name, allow_patterns=patterns))
            if patterns != _DESCRIPTIONS and _has(folder, _WEIGHTS):
                break
    except Exception as error:  # the hub's client also lets those of its HTTP library through
        raise InputError(
            f"The encoder {name} is not a folder, and could not be downloaded from the Hugging Face hub: "
            f"{first_line(error)}. Check its name and the network, or give a folder that holds it. {WITHOUT}"
        ) from None
    return folder


def _lacking(folder: Path) -> str:
    parts = {"config.json": ["config.json"], "tokeniser": _TOKENISERS, "weights": _WEIGHTS}
    for index in folder.glob("*.index.json"):  # large weights come in several files, which it lists
        with suppress(ValueError, KeyError, TypeError, AttributeError):  # transformers names the damage
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
            if _has(folder, list(shards)):
                parts |= {shard: [shard] for shard in sorted(shards)}
    return " and no ".join(part for part, patterns in parts.items() if not _has(folder, patterns))


def _has(folder: Path, patterns: list[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)
