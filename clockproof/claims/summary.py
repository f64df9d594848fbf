"""An audit as lines for a terminal."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clockproof.claims.findings import Audit, Finding

_LABEL_WIDTH = 13


def lines(audit: "Audit", everything: bool, width: int) -> Iterator[str]:
    for audited in audit.documents:
        document = audited.document
        heading = _wrapped("", ": ".join(filter(None, [document.authors, document.title])), width)
        yield from heading
        yield "=" * max(map(len, heading), default=0)
        for finding in audited.findings:
            yield from _finding(finding, everything or not _routine(finding), width)
        for finding in audited.claims:
            if everything and not finding.noteworthy:
                yield from _finding(finding, True, width)
        if not (everything or audited.findings):
            yield "No findings."
        yield ""
    yield f"{len(audit)} claim{'s' * (len(audit) != 1)}"
    for outcome, count in audit.counts.items():
        yield f"{count:5} {outcome}"
    if failed := [finding.id for finding in audit if not finding.passed]:
        yield from _wrapped("", f"Failed: {', '.join(failed)}.", width)
    elif audit.counts["refuted"]:
        yield "Every refuted claim is a recorded erratum."


def _routine(finding: "Finding") -> bool:
    return finding.passed and finding.verdict in ("approximate", "uncheckable")


def _finding(finding: "Finding", in_full: bool, width: int) -> Iterator[str]:
    claim = finding.claim
    place = f" ({claim.where})" if claim.where else ""
    surprise = f", but recorded as {claim.expect}" if claim.expect and not finding.passed else ""
    yield ""
    yield from _wrapped(finding.verdict, claim.id + place + surprise, width)
    if not in_full:
        gist = [f"{claim.says.rstrip('.')}:" if claim.says else "", *finding.remarks[:1]]
        yield from _wrapped(" ", " ".join(gist), width)
        return
    parts = [("says", claim.says), ("printed", finding.printed), ("right", finding.right)]
    parts += [("evidence" if n == 0 else "", line) for n, line in enumerate(finding.evidence)]
    parts += [("cause", claim.cause), ("note", claim.note)]
    for label, text in parts:
        yield from _wrapped(f"  {label}", text, width)


def _wrapped(label: str, text: str, width: int) -> list[str]:
    # A claims file must not be able to send control codes to the terminal.
    printable = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    start = label.ljust(_LABEL_WIDTH) if label else ""
    return textwrap.wrap(
        printable,
        max(width, 40),
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_on_hyphens=False,
    )
