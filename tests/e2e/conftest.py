"""Fixtures that drive the built programs as a user would."""

import contextlib
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SKEWLAB_BIN", ROOT / "build" / "bin")).resolve()
PATIENCE_S = 120


def wait_for(condition, what):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(0.01)
    pytest.fail(f"gave up waiting for {what}")


def free_port():
    """A TCP port that is free, as is the one after it. Both lie below the ephemeral range."""
    while True:
        port = 20000 + int.from_bytes(os.urandom(2)) % 6000 * 2
        try:
            with socket.create_server(("127.0.0.1", port)):
                socket.create_server(("127.0.0.1", port + 1)).close()
        except OSError:
            continue
        return port


def children_of(pid):
    """The process ids of a process's children, by the names of their programs."""
    children = {}
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            children[Path(f"/proc/{child}/comm").read_text().strip()] = int(child)
    return children


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


class Skewlab:
    """Calls the `skewlab` command, with a monitor's port of its own."""

    path = BIN / "skewlab"

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.env = os.environ | {"SKEWLAB_PORT": str(self.port)}

    def __call__(self, *args, status=0, cwd=None, **options):
        done = subprocess.run(
            [self.path, *map(str, args)],
            cwd=cwd or self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
            check=False,
            **options,
        )
        assert status is None or done.returncode == status, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)


class Program:
    """One of the programs, running in the background with its output in files."""

    def __init__(self, skewlab, number, command, **options):
        self.url = f"http://127.0.0.1:{skewlab.port}"
        self.out_path = skewlab.folder / f"program-{number}.out"
        self.log_path = skewlab.folder / f"program-{number}.log"
        with self.out_path.open("w") as out, self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                cwd=skewlab.folder,
                env=skewlab.env,
                stdout=out,
                stderr=log,
                start_new_session=True,
                **options,
            )

    @property
    def log(self):
        return self.log_path.read_text()

    def wait_for_log(self, text, count=1):
        wait_for(lambda: self.log.count(text) >= count, f"{text!r} in the log")

    def get(self, path):
        """The monitor's JSON answer, or None if it has none yet."""
        try:
            with urllib.request.urlopen(self.url + path, timeout=PATIENCE_S) as answer:
                return json.load(answer)
        except (urllib.error.URLError, ConnectionError):
            return None

    def wait_for_status(self, condition=lambda status: status["running"]):
        def satisfied():
            assert self.process.poll() is None, self.log
            status = self.get("/api/status")
            return status if status and condition(status) else None

        return wait_for(satisfied, "a status")

    def wait_for_window(self, condition, after_s=0):
        """Waits until the results of a window that began after `after_s` meet the condition."""
        self.wait_for_status(
            lambda status: (
                (window := status["latest"])
                and window["start_s"] >= after_s
                and condition(window["results"])
            )
        )

    def wait(self, status=0):
        """Waits for the end, and returns standard output."""
        assert self.process.wait(PATIENCE_S) == status, self.log
        return self.out_path.read_text()

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole foreground group."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.wait()


@pytest.fixture
def skewlab(tmp_path):
    return Skewlab(tmp_path)


@pytest.fixture(scope="session")
def wire(tmp_path_factory):
    """The Python module of the wire protocol."""
    folder = tmp_path_factory.mktemp("wire")
    subprocess.run(
        ["protoc", f"--python_out={folder}", "skewlab.proto"], cwd=ROOT / "proto", check=True
    )
    sys.path.append(str(folder))
    return importlib.import_module("skewlab_pb2")


@pytest.fixture
def start(skewlab):
    """Starts a built program by its name, or any other by its path."""
    started = []

    def start_program(name, *args, **options):
        started.append(Program(skewlab, len(started), [BIN / name, *args], **options))
        return started[-1]

    yield start_program
    for program in started:
        program.process.terminate()
    for program in started:
        try:
            program.process.wait(20)
        finally:
            program.process.kill()
            print(program.log[-4000:])


@pytest.fixture
def live(start):
    """Starts `skewlab run`, and returns once its loop is running."""

    def start_run(*args):
        run = start("skewlab", "run", *args)
        run.wait_for_status()
        return run

    return start_run
