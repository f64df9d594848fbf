import os
import subprocess
import sys

import mpmath
import pytest
from hypothesis import HealthCheck, Phase, settings

# The tests run in parallel already, and BLAS's own threads would only fight them for the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Seeded, so that a run never depends on luck. `--hypothesis-profile=thorough` searches wider,
# and shrinks what it finds.
_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile(
    "quick", max_examples=25, derandomize=True, phases=[Phase.explicit, Phase.generate], **_COMMON
)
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


@pytest.fixture
def high_precision():
    """mpmath at 80 digits, so that an oracle's own rounding never shows."""
    with mpmath.workdps(80):
        yield
