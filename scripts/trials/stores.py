"""Sweep into object stores that misbehave, in a namespace with no route out.

It needs root, and `azurite-blob` (npm install azurite) on PATH.
The failing and silent stores are small servers that only fail or stay silent.
"""

import base64
import hmac
import secrets
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

from tests.hosts import SCMSWEEP, Host, Word
from trials.running import SMALL, SWEEP, TrialError, expect, trial

PORT = 10000
GCS = f"gs://anonymous@runs/a?endpoint_override=127.0.0.1:{PORT}&scheme=http"
S3 = f"s3://key:secret@runs/a?endpoint_override=127.0.0.1:{PORT}&scheme=http&region=us-east-1"
AZURE = f"abfs://trial@127.0.0.1:{PORT}/runs/a?enable_tls=false"
NO_AWS = {"AWS_EC2_METADATA_DISABLED": "true"}

FAILING = f"""
from http.server import BaseHTTPRequestHandler, HTTPServer
class Handler(BaseHTTPRequestHandler):
    do_GET = do_HEAD = do_POST = lambda self: self.send_error(503)
HTTPServer(("127.0.0.1", {PORT}), Handler).serve_forever()
"""
SILENT = f"import signal, socket; s = socket.create_server(('127.0.0.1', {PORT})); signal.pause()"
# The command line, killed when it has opened a file whose name starts with its first argument.
KILLED = """
import os, sys
from scmsweep.cli import main
from scmsweep.storage.folder import Folder
fatal, upload = sys.argv.pop(1), Folder._upload
def killed(folder, name, content):
    if name.startswith(fatal):
        stream = folder._files.open_output_stream(folder._path(name))
        os._exit(137)
    upload(folder, name, content)
Folder._upload = killed
main()
"""


def serve(host: Host, *command: Word) -> None:
    """The server ends with its host."""
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(
        host.command(*command), env=host.environment, stdout=quiet, stderr=quiet
    )
    while f":{PORT}" not in host.require("ss", "-Htln"):
        if server.poll() is not None:
            raise TrialError(f"{command[0]} did not start")
        time.sleep(0.2)


def signature(key: bytes) -> str:
    """An account's shared access signature, as a URI's options. The fields' order is Azure's."""
    fields = {"sp": "rwdlac", "ss": "b", "srt": "sco", "st": "", "se": "2099-01-01T00:00:00Z"}
    fields |= {"sip": "", "spr": "", "sv": "2019-12-12"}
    signed = hmac.digest(key, "\n".join(["trial", *fields.values(), ""]).encode(), "sha256")
    return urlencode({k: v for k, v in fields.items() if v} | {"sig": base64.b64encode(signed)})


@trial("azurite-blob")
def killed_on_azure(_: Path) -> None:
    key = secrets.token_bytes(32)
    uri = f"{AZURE}&{signature(key)}"
    with Host(variables={"AZURITE_ACCOUNTS": f"trial:{base64.b64encode(key).decode()}"}) as host:
        flags = "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck"
        serve(host, "azurite-blob", "--blobHost", "127.0.0.1", *flags)
        create = f"from pyarrow import fs; fs.FileSystem.from_uri({uri!r})[0].create_dir('runs')"
        host.require(sys.executable, "-c", create)
        place = "--out", uri, "--cpus", 1
        for file in ("run.json", "data/", "classifiers/"):
            expect(host.run(sys.executable, "-c", KILLED, file, "run", *SMALL, *place), 137)
        expect(host.run(*SWEEP, *place))
        expect(host.run(*SCMSWEEP, "select", uri))


def given_up(server: str, uri: str, seconds: int) -> None:
    with Host(variables=NO_AWS) as host:
        serve(host, sys.executable, "-c", server)
        done = host.run("timeout", "--signal=KILL", seconds, *SWEEP, "--out", uri, "--cpus", 1)
        expect(done, 1, "run the same command again")


@trial()
def failing_gcs(_: Path) -> None:
    given_up(FAILING, GCS, 45)


@trial()
def silent_gcs(_: Path) -> None:
    given_up(SILENT, GCS, 75)


@trial()
def silent_azure(_: Path) -> None:
    given_up(SILENT, f"{AZURE}&{signature(b'key')}", 75)


@trial()
def silent_s3(_: Path) -> None:
    given_up(SILENT, S3, 120)
