import json
import os
import secrets
import subprocess
import threading
import weakref

from ._errors import Engram9Error

START_SECONDS = 60
STOP_SECONDS = 35  # the server gives the work under way 30


class Server:
    """`engram9 serve` on a free port, with a token that only this process knows."""

    def __init__(self, folder: str | os.PathLike[str], binary: str) -> None:
        self.token = secrets.token_urlsafe()
        try:
            process = subprocess.Popen(
                [binary, "serve", "--json", "--addr=127.0.0.1:0", f"--data={os.path.abspath(folder)}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                env=os.environ | {"ENGRAM9_TOKEN": self.token},
            )
        except OSError as error:
            raise Engram9Error(
                f"cannot run {binary}: {error.strerror}", "put engram9 on PATH, or give its path as binary"
            ) from error
        self.stop = weakref.finalize(self, _stop, process, os.getpid())  # at exit, if not before
        said = _first_line(process)
        if "url" not in said:
            self.stop()
            raise Engram9Error(said.get("error", f"{binary} serve did not start"), said.get("hint", ""))
        self.url = said["url"]


def _first_line(process: subprocess.Popen[bytes]) -> dict[str, str]:
    assert process.stdout
    deadline = threading.Timer(START_SECONDS, process.kill)
    deadline.start()
    try:
        return dict(json.loads(process.stdout.readline()))
    except (ValueError, TypeError):
        return {}
    finally:
        deadline.cancel()


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:  # a fork must leave its parent's server running
        return
    with process:
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
