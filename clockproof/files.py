"""Reading and writing users' files."""

import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from clockproof.derivations.errors import InputError

MOST_TOML_BYTES = 5_000_000
LATEX_HINT = "put LaTeX in single quotes, where a backslash stays a backslash"


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file, with each float as the text that was written, so that no digit is lost."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_TOML_BYTES + 1)
        if len(content) > MOST_TOML_BYTES:
            raise ValueError(f"it is over {MOST_TOML_BYTES:,} bytes")
        return tomllib.loads(content.decode("utf-8-sig"), parse_float=lambda x: x.replace("_", ""))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: save it as UTF-8, as TOML requires") from None
    except RecursionError:
        raise InputError(f"cannot read {path}: it is nested too deeply") from None
    except ValueError as error:
        hint = f"; {LATEX_HINT}" if "Unescaped" in str(error) or "hex" in str(error) else ""
        raise InputError(f"cannot read {path} as TOML: {error}{hint}") from None


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A scratch path to write to. It takes the place of `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
    try:
        if target.is_symlink():
            raise InputError(f"cannot write {path}: its links go round in a loop")
        if Path(path).exists() and not Path(path).is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".clockproof-") as folder:
            scratch = Path(folder, Path(path).name)
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
