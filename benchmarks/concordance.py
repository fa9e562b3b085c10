"""CPU seconds of `lexshift uses` into a pipe, after start-up, on a saved result of the UN General Debates.

lexshift detect UN_DEBATES --every 10 --targets words.txt --model frequency --threshold calibrated --save un
python benchmarks/concordance.py un
"""

import contextlib
import io
import sys
import time

import pandas  # noqa: F401 (imports are start-up)

import lexshift.api
import lexshift.views.concordance  # noqa: F401
from lexshift.cli.uses import uses

CASES = [
    ("chains", {}),
    ("climate", {}),
    ("peace", {"sample": 50}),
    ("climate change", {"sort": "left", "period": ["1990-1999"]}),
    ("climate", {"where": ["country=FRA"]}),
]

if __name__ == "__main__":
    for word, flags in CASES:
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            uses([word], sys.argv[1], **flags)
        print(f"{word} {flags}: {time.process_time() - start:.2f} s", flush=True)
