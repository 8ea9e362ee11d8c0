# The recording is made up for the tests. No model gave those answers.
version: 1
model: made-up-1.0.0
prompts: ["app.py#PROMPT"]
recording: triage.recording.jsonl
emit: [python]
verdicts: [human, billing, technical]
on_unknown: {always: human}
cases:
  - file: tickets.csv
    id: ticket
    state: body
    labels:
      queue: {column: team, values: {Payments: billing}}
    verdict: outcome
    baseline: {queue: old_team}
calibration:
  decisions:
    queue:
      min_cases: 2
      min_settled_accuracy: 0.9
      max_escalation: 0.5
      min_recall: {billing: 0.9}
      max_below_baseline: 0.02

decisions:
  queue:
    kind: choice
    instructions: What is the ticket about?
    criteria:
      billing: A charge, an invoice or a refund.
      technical: A fault in the product.
      other: None of these applies.
    uncertain: {below_confidence: 0.6}
    source: Send each ticket to billing or to technical support.

rules:
  to_billing:
    when: {queue: {is: billing}}
    then: billing
