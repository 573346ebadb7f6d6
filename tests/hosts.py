"""Hosts for clusters on one Linux machine. They need root, util-linux and iproute2.

Each has its own network, processes and /run. They can reach each other and nothing else, because
`ray start` tries to report to the internet whatever it is told.
"""

import itertools
import os
import secrets
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path

import psutil

Word = str | int | Path
RAY = [sys.executable, "-m", "ray.scripts.scripts"]
SCMSWEEP = [sys.executable, "-m", "scmsweep"]
_UNSHARE = ["unshare", "--net", "--pid", "--uts", "--fork", "--mount-proc", "--kill-child"]
_NETWORK = "10.77.0"


def obstacle() -> str | None:
    """Why this machine cannot make hosts, if it cannot."""
    if missing := [name for name in ("unshare", "nsenter", "ip") if not shutil.which(name)]:
        return f"{missing[0]} is not installed"
    if subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode:
        return "making namespaces needs root"
    return None


class Host(AbstractContextManager["Host"]):
    """It starts with loopback only, and sees the `hidden` folders as empty."""

    def __init__(self, hidden: Sequence[Path] = (), variables: Mapping[str, str] = {}) -> None:
        self.address = "127.0.0.1"
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("RAY_")},
            "HOME": "/run",
            "TMPDIR": "/run",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:1/",
            **variables,
        }
        mounts = [f"mount -t tmpfs empty {shlex.quote(str(path))}" for path in (*hidden, "/run")]
        # With this file at home, Ray does not ask cloud metadata addresses where it is.
        mounts.append("echo {} > /run/ray_bootstrap_config.yaml")
        # The first process ends when its input closes, and the kernel then ends all the others.
        steps = [*mounts, "ip link set lo up", "hostname localhost", "echo", "cat", ":"]
        self._holder = subprocess.Popen(
            [*_UNSHARE, "sh", "-ec", "; ".join(steps)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not (self._holder.stdout and self._holder.stdout.readline()):
            raise RuntimeError("the host could not be set up")
        (self._first,) = psutil.Process(self._holder.pid).children()

    def __exit__(self, *_: object) -> None:
        self._holder.communicate()

    def command(self, *words: Word) -> list[str]:
        target = f"--target={self._first.pid}"
        return ["nsenter", target, "--net", "--pid", "--uts", "--mount", *map(str, words)]

    def run(self, *words: Word) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.command(*words), env=self.environment, input="", capture_output=True, text=True
        )

    def require(self, *words: Word) -> str:
        done = self.run(*words)
        if done.returncode:
            raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def path(self, inside: str | Path) -> Path:
        """How to reach one of its files from outside."""
        return Path(f"/proc/{self._first.pid}/root{inside}")

    def processes(self) -> list[psutil.Process]:
        """The live ones, apart from those that keep the host up."""
        own, found = Path(f"/proc/{self._first.pid}/ns/pid").readlink(), []
        for process in psutil.process_iter():
            with suppress(OSError, psutil.Error):
                inside = Path(f"/proc/{process.pid}/ns/pid").readlink() == own
                if inside and process != self._first and process.cmdline() not in ([], ["cat"]):
                    found.append(process)
        return found

    def running_tasks(self) -> int:
        """Ray renames a worker after the function that it is running."""
        titles = self.require("sh", "-c", "cat /proc/[0-9]*/comm || true").split()
        return sum(title == "ray::run_job" for title in titles)

    def ip(self, *commands: str) -> None:
        for command in commands:
            self.require("ip", *command.split())

    def become_switch(self) -> None:
        """Take the network's first address, and let other hosts plug in."""
        self.address = f"{_NETWORK}.1"
        self.ip(
            "link add switch address 02:00:00:00:00:01 type bridge",
            f"address add {self.address}/24 dev switch",
            "link set switch up",
        )

    def plug_into(self, switch: "Host", number: int) -> None:
        """Join the bridge called `switch` on that host."""
        self.address, port = f"{_NETWORK}.{number}", f"port{number}"
        cable = f"eth0 netns {self._first.pid} type veth peer {port} netns {switch._first.pid}"
        subprocess.run(["ip", "link", "add", *cable.split()], check=True)
        self.ip(f"address add {self.address}/24 dev eth0", "link set eth0 up")
        switch.ip(f"link set {port} master switch up")


class Cluster(ExitStack):
    """A Ray head, and workers that cannot see the `hidden` folders. All share one new token."""

    def __init__(self, hidden: Sequence[Path] = (), variables: Mapping[str, str] = {}) -> None:
        super().__init__()
        self._hidden, self._numbers = hidden, itertools.count(2)
        self._variables = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        self._variables.update(variables)
        self.head = self.enter_context(Host(variables=self._variables))
        self.head.become_switch()
        self.address = f"{self.head.address}:6379"

    def start_head(self, cpus: int = 0, *, jobs_server: bool = False) -> None:
        _start_ray(self.head, cpus, "--head", "--port=6379", f"--include-dashboard={jobs_server}")

    def add_host(self, hidden: Sequence[Path] = ()) -> Host:
        host = self.enter_context(Host(hidden, self._variables))
        host.plug_into(self.head, next(self._numbers))
        return host

    def add_worker(self, cpus: int = 1) -> Host:
        host = self.add_host(self._hidden)
        _start_ray(host, cpus, f"--address={self.address}")
        return host


def _start_ray(host: Host, cpus: int, *flags: str) -> None:
    sizes = f"--num-cpus={cpus}", "--object-store-memory=200000000"
    host.require(*RAY, "start", f"--node-ip-address={host.address}", *sizes, *flags)
