"""`lexshift serve` as a real process on loopback."""

import subprocess
import sys
import time

import requests

import lexshift

MARKUP = "<img src=x onerror=alert(1)>"
RESULT = "result/results/mice/-/"


class Server:
    def __init__(self, folder):
        command = [sys.executable, "-m", "lexshift", "serve", folder, "--no-browser"]
        self.folder, self.process = folder, subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def ask(self, path, method="GET", **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.address + path, timeout=120, **options)

    def states(self):
        """Each study's state, once none is running."""
        deadline = time.monotonic() + 120
        while (
            "running" in (found := {own["name"]: own["state"] for own in self.ask("studies").json()}).values()
        ):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        return found

    def labels(self, column):
        uses = lexshift.load(self.folder / "results/mice").uses("mouse")
        return uses[uses[column] != ""] if column in uses else uses[:0].assign(**{column: ""})

    def kill(self):
        self.process.kill()
        self.process.communicate()
