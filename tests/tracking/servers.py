"""Real servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from pipeline.projects import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, port, command="server"):
    def answers():
        try:
            return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
        except requests.RequestException:
            return False

    light = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    flags = "--port", port, "--workers", 1
    process = folder.start("mlflow", command, *flags, env=light, stdout=subprocess.DEVNULL)
    try:
        wait_until(answers, process)
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def postgresql(port):
    """A new database, whose user `lexshift` needs no password."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("no PostgreSQL")
    user = "nobody" if os.getuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(found).resolve().with_name(program), "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=lexshift", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--log", f"{folder}/log", "-o", f"-F -h 127.0.0.1 -p {port} -k ''")
        try:
            yield
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
