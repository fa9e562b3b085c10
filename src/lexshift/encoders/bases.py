"""Find the base of one of our encoders, in a folder or on the Hugging Face hub, and check its files."""

from pathlib import Path

from lexshift.encoders.folders import remember, remembered
from lexshift.encoders.manifest import WEIGHTS, Manifest, manifests
from lexshift.encoders.weights import WITHOUT, checksum, first_line
from lexshift.errors import InputError
from lexshift.progress import note


def manifest_of(name: str) -> Manifest | None:
    """The encoder that has this name, whose base has it on the hub, or whose base is in this folder."""
    if name in manifests():
        return manifests()[name]
    if not (folder := Path(name).expanduser()).is_dir():
        # The hub knows its oldest models with and without their owner.
        return next((m for m in manifests().values() if name in (m.base, m.base.rpartition("/")[2])), None)
    size = file.stat().st_size if (file := folder / WEIGHTS).is_file() else None
    as_large = (manifest for manifest in manifests().values() if manifest.weights_bytes == size)
    if found := next((own for own in as_large if checksum(file) == own.checksums[WEIGHTS]), None):
        remember(found.checksums[WEIGHTS], folder)
    return found


def fetched(manifest: Manifest) -> Path:
    """The base's folder in the hub's cache, or else the one that was last given, or else a download."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = {
        file: try_to_load_from_cache(manifest.base, file, revision=manifest.commit)
        for file in manifest.checksums
    }
    given = remembered(manifest.checksums[WEIGHTS])
    if lacking := [file for file, path in paths.items() if not isinstance(path, str)]:
        if given and all((given / file).is_file() for file in manifest.checksums):
            return given
        megabytes = manifest.weights_bytes / 1e6
        note(f"Downloading {manifest.base} ({megabytes:,.0f} MB) for the encoder {manifest.name}")
    for file in lacking:
        try:
            paths[file] = hf_hub_download(manifest.base, file, revision=manifest.commit)
        except Exception as error:  # the hub's client also lets those of its HTTP library through
            gone = f"is no longer in the folder {given}, and " if given else ""
            raise InputError(
                f"The encoder {manifest.name} needs {manifest.base}, which {gone}could not be downloaded "
                f"from the Hugging Face hub: {first_line(error)}. {_how_to_bring(manifest)} {WITHOUT}"
            ) from None
    return Path(str(paths[WEIGHTS])).parent


def check(manifest: Manifest, folder: Path) -> None:
    """Refuse files other than those that the tuning was made for."""
    for name, expected in manifest.checksums.items():
        if not (file := folder / name).is_file():
            raise InputError(f"{folder} has no {name}. {_how_to_bring(manifest)}")
        if checksum(file) != expected:
            raise InputError(
                f"{file} is damaged, or is not the file that the encoder {manifest.name} was tuned on. "
                f"Delete {file.resolve()}, and fetch it again. {_how_to_bring(manifest)}"
            )


def _how_to_bring(manifest: Manifest) -> str:
    return (
        f"On a machine with a network, `hf download {manifest.base} {' '.join(manifest.checksums)} "
        f"--revision {manifest.commit} --local-dir FOLDER` writes the files. Bring that folder, and give "
        "`--encoder FOLDER` to `detect` once. lexshift remembers where it is."
    )
