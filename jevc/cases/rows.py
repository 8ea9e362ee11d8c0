"""A spec's datasets, as cases that are measured and assert nothing."""

from collections import Counter
from dataclasses import replace

from jevc.cases.loader import Case, Cases, add_case, load_cases
from jevc.datasets.rows import Row, read_rows
from jevc.files.source import Source, resolve
from jevc.findings.model import Finding, InvalidInput
from jevc.spec.calibration_syntax import CaseFileShape
from jevc.spec.model import Spec


def all_cases(source: Source, spec: Spec) -> Cases:
    """Those of the case files, then the rows."""
    loaded = load_cases(source, spec)
    cases = {case.id: case for case in loaded.sound}
    findings: list[Finding] = list(loaded.findings)
    digests: Counter[str] = Counter()
    for index, entry in enumerate(spec.shape.cases):
        if not entry.is_dataset:
            continue
        try:
            path = resolve(entry.file, spec.document.locate("cases", index))
            for row in read_rows(source, spec, index, path, digests):
                add_case(cases, _as_case(row, spec, index))
        except InvalidInput as error:
            findings += [finding for finding in error.findings if finding not in findings]
    return loaded._replace(sound=tuple(cases.values()), findings=tuple(findings))


def without_datasets(spec: Spec) -> Spec:
    """With no rows to read, and no bars, which the rows may be needed for."""
    if not any(entry.is_dataset for entry in spec.shape.cases):
        return spec
    entries = []
    for entry in spec.shape.cases:  # an exclusion holds its place, so that findings keep theirs
        exclusion = CaseFileShape(file=f"!{entry.file}")
        entries.append(exclusion if entry.is_dataset else entry)
    return replace(spec, shape=spec.shape.replace(cases=entries, calibration=None))


def _as_case(row: Row, spec: Spec, index: int) -> Case:
    return Case(
        row.id,
        row.state,
        row.verdict,
        expect={},
        labels=row.labels,
        known_failure=None,
        document=spec.document,
        index=index,
        row=row.location,
        baseline=row.baseline,
        baseline_verdict=row.baseline_verdict,
    )
