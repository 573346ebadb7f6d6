"""A loopback port that stands in front of a server, so that one test can take the server away."""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    """After `upload_bytes` it passes nothing more, so the client cannot finish before it closes."""

    allow_reuse_address = True

    def __init__(self, target_port, port=0, upload_bytes=float("inf")):
        super().__init__(("127.0.0.1", port), None)
        self.port, self._target = self.server_address[1], ("127.0.0.1", target_port)
        self.upload_bytes, self._cut = upload_bytes, threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def finish_request(self, request, client_address):
        with socket.create_connection(self._target) as server, suppress(OSError):
            other = {request: server, server: request}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self._cut.is_set():
                for end in select.select(list(other), [], [], 0.02)[0]:
                    if not (received := end.recv(2**16)):
                        return
                    self.upload_bytes -= len(received) * (end is request)
                    if self.upload_bytes > 0:
                        other[end].sendall(received)

    def server_close(self):
        self._cut.set()
        self.shutdown()
        super().server_close()
