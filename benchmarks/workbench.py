"""How soon the workbench answers: `python benchmarks/workbench.py DIR RESULT WORD...`.

DIR holds the saved result RESULT, and the folder of texts `un-debates`, which is searched meanwhile.
"""

import subprocess
import sys
import time

import requests
from common import hardware, show

LOOKING_SECONDS = 5


def main(folder: str, result: str, *words: str) -> None:
    command = [sys.executable, "-m", "lexshift", "serve", folder, "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        requests.Session() as session,
    ):
        address, session.trust_env = server.stdout.readline().strip(), False

        def seconds(path: str, **query: object) -> float:
            start = time.perf_counter()
            session.get(f"{address}result/{result}/-/{path}", params=query).raise_for_status()
            return time.perf_counter() - start

        try:
            session.get(f"{address}studies")  # as the first page does, whereupon the newest result is loaded
            time.sleep(LOOKING_SECONDS)
            show(hardware())
            show(
                "a search runs",
                "word",
                "its view",
                "first page",
                "sorted by date",
                "page 20, sorted by the right",
            )
            for is_searching in (False, True):
                if is_searching:
                    study = {"name": "meanwhile", "sources": ["un-debates"], "every": "10"}
                    session.post(f"{address}start", json=study).raise_for_status()
                    time.sleep(5)
                show(is_searching, "the overview", seconds(""))
                for word in words:
                    pages = ({}, {"sort": "date"}, {"sort": "right", "start": 1000})
                    show(
                        is_searching,
                        word,
                        seconds("word", word=word),
                        *(seconds("uses", word=word, **own) for own in pages),
                    )
        finally:
            session.post(f"{address}stop", params={"place": "results/meanwhile"})
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
