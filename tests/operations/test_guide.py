import re

from tests.operations.processes import ROOT


def test_the_deployment_guide_lists_every_variable_that_is_read():
    reads = re.compile(r'(?:\benv\.\w+|\baddress|os\.environ\.get)\(\s*"([A-Z_]+)"')
    files = [file for top in ("apps", "config") for file in (ROOT / top).rglob("*.py")]
    read = {name for file in files for name in reads.findall(file.read_text(encoding="utf-8"))}
    guide = (ROOT / "docs/operating/deployment.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`([A-Z_]+)`", guide))
    # `gnomi serve` hands these two to its own children.
    assert read - listed == {"GNOMI_PARENT", "PYTHONPATH"}
