import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

# Seeded, so that a run never depends on luck. `--hypothesis-profile=thorough` searches wider.
_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=25, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=1000, **_COMMON)
settings.load_profile("quick")


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command line in this process, which spares importing and deriving again."""
    from clockproof.cli import main

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["clockproof", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *printed)

    return run_command
