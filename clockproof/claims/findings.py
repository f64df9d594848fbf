"""The result of an audit."""

import html
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, get_args

from clockproof.claims import summary
from clockproof.claims.claim import Claim, Document
from clockproof.derivations.formula import Formula
from clockproof.numeric.inputs import written
from clockproof.verdict import Outcome, Verdict

_GRAVEST_FIRST = ("refuted", "undecided", "approximate", "uncheckable", "matches", "proved")


@dataclass(frozen=True)
class Comparison:
    """One number of a claim against the computed one. `error` is set for approximations."""

    inputs: dict[str, str]
    component: str
    printed: str
    right: str
    verdict: Outcome
    error: str = ""


@dataclass(frozen=True)
class Finding:
    """A claim with its verdict and the evidence for it.

    check: for an identity or an inequality, what `check` found.
    comparisons: for numbers and approximations, one for each number.
    details: those two as lines of text.
    remarks: what they do not hold: the worst error, caveats, and values asked for `beside`.
    """

    claim: Claim
    verdict: Outcome
    printed: str
    right: str
    details: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    check: Verdict | None = None
    comparisons: tuple[Comparison, ...] = ()

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def evidence(self) -> tuple[str, ...]:
        return (*self.details, *self.remarks)

    @property
    def passed(self) -> bool:
        """The verdict is the recorded one or, with none recorded, neither refuted nor undecided."""
        if self.claim.expect:
            return self.verdict == self.claim.expect
        return self.verdict not in ("refuted", "undecided")

    @property
    def noteworthy(self) -> bool:
        return not self.passed or self.verdict not in ("proved", "matches")

    def as_json(self) -> dict[str, Any]:
        claim = self.claim
        answer = {
            "id": claim.id,
            "verdict": self.verdict,
            "expect": claim.expect,
            "passed": self.passed,
            "name": claim.subject.name if isinstance(claim.subject, Formula) else None,
            "given": {name: [written(x) for x in values] for name, values in claim.given.items()},
            "says": claim.says,
            "where": claim.where,
            "printed": self.printed,
            "right": self.right,
            "cause": claim.cause,
            "note": claim.note,
            "evidence": list(self.evidence),
            "comparisons": [asdict(comparison) for comparison in self.comparisons],
        }
        checked = {} if self.check is None else self.check.as_json()
        answer |= {key: checked[key] for key in ("read_as", "counterexample") if key in checked}
        return {key: value for key, value in answer.items() if value or value is False}


@dataclass(frozen=True)
class AuditedDocument:
    document: Document
    claims: tuple[Finding, ...]

    @property
    def findings(self) -> list[Finding]:
        """The claims that are not simply right, the gravest first."""
        noteworthy = (finding for finding in self.claims if finding.noteworthy)
        return sorted(noteworthy, key=lambda x: (x.passed, _GRAVEST_FIRST.index(x.verdict)))


@dataclass(frozen=True, repr=False)
class Audit:
    """Every claim's finding. It prints as the command does, and `audit["eq-7"]` picks one out."""

    documents: tuple[AuditedDocument, ...]

    @property
    def claims(self) -> list[Finding]:
        return [finding for document in self.documents for finding in document.claims]

    @property
    def counts(self) -> dict[Outcome, int]:
        counted = Counter(finding.verdict for finding in self.claims)
        return {outcome: counted[outcome] for outcome in get_args(Outcome)}

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.claims)

    def __bool__(self) -> bool:
        return self.passed

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __getitem__(self, claim_id: str) -> Finding:
        return {finding.id: finding for finding in self.claims}[claim_id]

    def as_json(self) -> dict[str, Any]:
        claims = [
            finding.as_json() | {"document": audited.document.source}
            for audited in self.documents
            for finding in audited.claims
        ]
        counts = {outcome: str(count) for outcome, count in self.counts.items()}
        return {"claims": claims, "counts": counts, "passed": self.passed}

    def text(self, everything: bool = False, width: int = 100) -> str:
        """The findings, or every claim, then the count of each verdict."""
        return "\n".join(summary.lines(self, everything, width))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text())}</pre>"
