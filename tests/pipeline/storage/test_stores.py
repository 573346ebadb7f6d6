"""Stores that fail, played by servers on loopback. `scripts/trial stores` waits the real times."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from scmsweep.storage import stores
from tests.support import cli


@contextmanager
def answering(status):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def gcs(port):
    """An anonymous client asks no one for credentials."""
    return f"gs://anonymous@bucket/run?endpoint_override=127.0.0.1:{port}&scheme=http"


def test_failing_gcs_server_is_reported_with_its_cause(monkeypatch):
    monkeypatch.setattr(stores, "_GCS_RETRY_SECONDS", 1)
    with answering(503) as port:
        result = cli("status", gcs(port))
    assert result.exit_code == 1
    assert "gs://anonymous@bucket/run" in result.stderr and "UNAVAILABLE" in result.stderr


def test_silent_store_is_given_up(monkeypatch):
    monkeypatch.setattr(stores, "ANSWER_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        result = cli("status", f"{gcs(silent.getsockname()[1])}&retry_limit_seconds=1")
    assert result.exit_code == 1
    assert "the store has not answered" in result.stderr


def test_azures_error_does_not_show_the_signature():
    with answering(403) as port:
        result = cli("status", f"abfs://me@127.0.0.1:{port}/runs/a?enable_tls=false&sig=hunter2")
    assert result.exit_code == 1
    assert "403" in result.stderr and "hunter2" not in result.stderr
