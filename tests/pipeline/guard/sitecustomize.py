"""Loaded by every Python process that these tests start: it stops and notes any use of the network."""

import os
import sys


def _guard(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "localhost", "::1", None):
        with open(os.environ["LEXSHIFT_TEST_CONTACTS"], "a") as contacts:  # noqa: PTH123
            contacts.write(f"{host} from {sys.argv}\n")
        raise OSError(f"a test tried to reach {host}")


sys.addaudithook(_guard)
