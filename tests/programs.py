"""Other programs that some tests run."""

import os
import shutil

import pytest


def program(*names):
    """The path of a program. Without it the test is skipped, except in CI, where it fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    if os.environ.get("CI") == "true":
        pytest.fail(f"{names[0]} is not installed, and CI must run every test")
    pytest.skip(f"{names[0]} is not installed")
