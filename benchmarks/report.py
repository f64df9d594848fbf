"""The full HTML report against the audit that it writes up: python benchmarks/report.py."""

import sys
import tempfile
from pathlib import Path

from timing import row, run_command

CLOCKPROOF = [sys.executable, "-m", "clockproof"]

with tempfile.TemporaryDirectory() as folder:
    page = Path(folder, "report.html")
    # In turn, so that a change in the machine's load meets both alike.
    runs = [
        (run_command([*CLOCKPROOF, "audit"]), run_command([*CLOCKPROOF, "report", "-o", page]))
        for _ in range(2)
    ]
    (audit, _), (report, megabytes) = map(min, zip(*runs, strict=True))
    size = page.stat().st_size / 2**20
    figure = (
        f"{report / audit:.1f}× the audit ({report:.1f} s, {megabytes:.0f} MB; file {size:.1f} MB)"
    )
    row("`report` to HTML", figure, "at most 4×", report <= 4 * audit)
