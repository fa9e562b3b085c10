"""Senses that an earlier release found, with encoders that have since been replaced."""

UNRECORDED = "of lexshift 0.1"
"""That release recorded the name of an encoder, but not its weights."""

FORMER_ENCODERS = {
    "e80b91780dfc26c59e87": "english",
    "55a1ec3825c13f1c0bd7": "careful-english",
    "ed11fae5cf6d9c2d9fa8": "multilingual",
    "1751986fcec4c99fce3b": "careful",
}
"""The identities that our own encoders had in earlier releases."""


def unrecorded_encoder(name: str) -> str | None:
    """What stands for that encoder's identity. The encoder `corpus` has no weights, and is still the same."""
    return None if name == "corpus" else UNRECORDED


def of_former_encoder(name: str) -> str:
    return (
        f"An earlier lexshift made this result, and its encoder {name} was not the present one. The stored "
        "senses and labels stay as they are, but what is read now may differ from what it would have given. "
        "To have everything from one encoder, run the analysis again."
    )
