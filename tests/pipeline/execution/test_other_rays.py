"""A Ray whose private names have moved."""

import pytest

from scmsweep.errors import SweepError


@pytest.mark.ray
def test_ray_that_has_moved_a_private_name_is_refused(monkeypatch):
    from scmsweep.execution.cluster import hooks

    monkeypatch.delattr("ray._private.node.Node.start_api_server")
    with pytest.raises(SweepError, match=r"no longer has Node\.start_api_server"):
        hooks.leave_out_dashboard_and_monitors()
