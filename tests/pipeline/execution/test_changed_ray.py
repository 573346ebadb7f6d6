"""A later Ray, whose private names have moved. It is today's, patched as it starts."""

import pytest

from tests.hosts import Host
from tests.pipeline.execution.drivers import Driver, joining

# Only the process that starts Ray is patched, and its host has no route out.
PATCH = """
import sys
if "scmsweep.execution.cluster.child" in sys.orig_argv:
    import ray, socket
    from ray._private import node, ray_constants, services
    services.node_ip_address_from_perspective = lambda *_: "127.0.0.1"
    def before_start(step, start=node.Node.start_head_processes):
        node.Node.start_head_processes = lambda self: (step(self), start(self))
    {}
"""
CHANGES = {
    "no longer has Node.start_api_server": "del node.Node.start_api_server",
    "ignores the variable": "ray_constants.ENABLE_RAY_CLUSTER = True",
    "would listen on 10.77.0.1": 'services.get_localhost_ip = lambda: "10.77.0.1"',
    "has changed its options": "ray.init = lambda address, logging_level, log_to_driver: None",
    'starts a "dashboard" process': (
        'before_start(lambda _: services.start_ray_process(["true"], "dashboard", False))'
    ),
    "would listen on 0.0.0.0": (
        'before_start(lambda self: setattr(self, "new", socket.create_server(("", 0))))'
    ),
}


@pytest.mark.parametrize("fault", CHANGES)
def test_it_is_refused_with_advice_and_runs_no_task(namespaces, fault, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PATCH.format(CHANGES[fault]))
    program = joining(f"sys.path.append({str(tmp_path)!r}); cpus = 2")
    with Host() as host:
        host.become_switch()
        with Driver(program=program, host=host) as driver:
            assert fault in driver.ends_with(1).stderr
            assert "or pass --cpus 1" in driver.stderr
            assert not driver.stdout
