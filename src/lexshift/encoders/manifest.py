"""What pins each of lexshift's own encoders: its base's commit and checksums, its tuning and its cut."""

import tomllib
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path

from lexshift.files import digest, file_digest

FOLDER = Path(__file__).with_name("tunings")
WEIGHTS, TOKENISER, CONFIG = "model.safetensors", "tokenizer.json", "config.json"


@dataclass(frozen=True)
class Manifest:
    """A section of `tunings/encoders.toml`, which explains the fields."""

    name: str
    base: str
    commit: str
    checksums: dict[str, str] = field(hash=False)
    weights_bytes: int
    depth: int
    context_depth: int
    reach: int
    stride: int
    cut: float
    languages: list[str] = field(hash=False)

    @property
    def tuning(self) -> Path:
        return FOLDER / f"{self.name}.npz"

    @cached_property
    def digest(self) -> str:
        """A hash of the network: its base and its tuning."""
        of_its_use = "reach", "stride", "cut", "languages"
        fields = {key: value for key, value in asdict(self).items() if key not in of_its_use}
        return digest(fields, file_digest(self.tuning))


@cache
def manifests() -> dict[str, Manifest]:
    sections = tomllib.loads((FOLDER / "encoders.toml").read_text("utf-8"))
    return {
        name: Manifest(name=name, **section | {"languages": section["languages"].split()})
        for name, section in sections["encoders"].items()
    }
