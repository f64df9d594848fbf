"""Auditing whole documents."""

import os
from collections.abc import Callable
from pathlib import Path

from clockproof.claims.claim import Document, blaming
from clockproof.claims.findings import Audit, AuditedDocument
from clockproof.claims.judging import judge
from clockproof.claims.loading import load
from clockproof.derivations.errors import InputError, excerpt, suggestion

BUNDLED = ("clocks", "compound-poisson")


def audit(
    *sources: str | os.PathLike[str], progress: Callable[[int, int], None] | None = None
) -> Audit:
    """Judge every claim of the given claims files or bundled documents; of both by default.

    `progress` is called with the number of claims done and their total.
    """
    documents = [_document(source) for source in sources or BUNDLED]
    total, done = sum(len(document.claims) for document in documents), 0
    audited = []
    for document in documents:
        findings = []
        for claim in document.claims:
            with blaming(f"{document.source}: claim {excerpt(claim.id)}"):
                findings.append(judge(claim))
            if progress:
                progress(done := done + 1, total)
        audited.append(AuditedDocument(document, tuple(findings)))
    return Audit(tuple(audited))


def _document(source: str | os.PathLike[str]) -> Document:
    name = os.fspath(source)
    if source in BUNDLED:
        return load(Path(__file__).parent / "documents" / f"{name}.toml", name)
    if not Path(name).suffix and not os.path.exists(name):
        hint = suggestion(name, BUNDLED) or f"; the bundled ones are {' and '.join(BUNDLED)}"
        raise InputError(f"no file or document is named {excerpt(name)}{hint}")
    return load(Path(name), name)
