"""What `jevc enforce` says beside its findings."""

from collections.abc import Iterator

from jevc.enforce.gate import Outcome
from jevc.files.naming import spec_name
from jevc.findings.wording import counted, listed


def not_checked_records(outcome: Outcome) -> list[dict[str, str]]:
    records = []
    for (spec, rule), reason in outcome.not_checked.items():
        records.append({"spec": spec_name(spec), "rule": rule, "reason": reason})
    return records


def summary(outcome: Outcome) -> Iterator[str]:
    work = outcome.work
    judged = counted(len(work.change.files), "changed file")
    if work.checkpoint == "merge":
        judged += f" in {counted(work.commit_count, 'commit')}"
    if outcome.checked or outcome.not_checked:
        yield f"Judged {judged} by {counted(len(outcome.checked), 'rule')}."
    else:
        yield f"No rule is checked at `{work.checkpoint}`; `jevc check` says where each one is."
    by_reason: dict[str, list[str]] = {}
    for (_, rule), reason in outcome.not_checked.items():
        by_reason.setdefault(reason, []).append(rule)
    for reason, rules in by_reason.items():
        yield f"Not checked ({reason}): {listed(rules)}."
    waiting = {breach.finding.check for breach in outcome.breaches if breach.is_waiting}
    if waiting:
        yield f"Waiting for an approval in the commit's message: {listed(sorted(waiting))}."
