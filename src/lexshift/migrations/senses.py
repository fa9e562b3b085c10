"""Senses that lexshift 0.1 found. It recorded the name of their encoder, but not its weights."""

UNRECORDED = "of lexshift 0.1"


def unrecorded_encoder(name: str) -> str | None:
    """What stands for that encoder's identity. The encoder `corpus` has no weights, and is still the same."""
    return None if name == "corpus" else UNRECORDED


def of_unrecorded_encoder(name: str) -> str:
    return (
        f"lexshift 0.1 made this result, and read the encoder {name} in another way. Its stored senses stay "
        "as they are, but those found now may differ from what it would have given. To have all of them from "
        "one encoder, run the analysis again."
    )
