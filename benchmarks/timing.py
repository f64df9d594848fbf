"""What the benchmarks share. Each figure is a ratio to a peer measured in the same run."""

import os
import subprocess
import sys
import time


def best_seconds(work, repeats=5):
    """The shortest of several runs, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(arguments, exit_codes=(0,)):
    """Seconds and peak megabytes of one run of a command, given as a list of words."""
    start = time.perf_counter()
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in exit_codes:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def import_sympy_seconds():
    return best_seconds(lambda: run_command([sys.executable, "-c", "import sympy"]))


def row(work, figure, target, met):
    print(f"| {work} | {figure} | {target} | {'met' if met else 'MISSED'} |", flush=True)
