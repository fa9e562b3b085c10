"""How a network uses this machine. Environment variables set it, and none of them changes a run's key."""

import os

from lexshift.errors import InputError

_CPU_BATCH, _GPU_BATCH = 768, 16_384  # on a CPU, larger batches only fall out of its caches


def device() -> str | None:
    return os.environ.get("LEXSHIFT_DEVICE") or None


def threads() -> int:
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else int(cpu_count(only_physical_cores=True))


def batch_pieces(is_on_cpu: bool) -> int:
    if not (text := os.environ.get("LEXSHIFT_BATCH_TOKENS", "")):
        return _CPU_BATCH if is_on_cpu else _GPU_BATCH
    if not (text.isdecimal() and int(text)):
        raise InputError(f"LEXSHIFT_BATCH_TOKENS is {text!r}, but it should be a whole number above 0.")
    return int(text)
