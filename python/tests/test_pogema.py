"""POGEMA pins old libraries, so this runs in an environment of its own."""

import runpy

import pytest


def test_pogema_takes_plans_made_under_its_rules_and_no_others(examples):
    client = runpy.run_path(examples / "pogema_client.py")
    for system, following in client["FOLLOWING"].items():
        assert client["run"](client["crowd"](system), following).length > 20
    with pytest.raises(RuntimeError, match="a collision"):
        client["run"](client["crowd"]("block_both"), following=True)
