version: 1
model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0
prompts: ["app.py#PROMPT"]
recording: router.recording.jsonl
emit: [python]

cases:
  - file: tickets.csv
    id: ticket
    state: body
    labels: {team: team, wants_refund: refund}
    verdict: route

verdicts: [unsure, refunds, billing, technical, account, other]
otherwise: other
on_unknown: {always: unsure}

# This model reads only the criteria, so each is a full statement.
decisions:
  wants_refund:
    kind: noul
    instructions: Does the customer ask for money back?
    criteria:
      true: The customer asks for a refund.
      false: The customer does not ask for a refund.
    then: refunds
    source: If the customer asks for money back, answer refunds, whatever the subject.
  team:
    kind: choice
    instructions: What is the message about?
    criteria:
      billing: This message is about payments, invoices or prices.
      technical: This message is about a software error, a crash or slowness.
      account: This message is about signing in, a password or a user account.
      other: This message is a general inquiry, an offer or a greeting.
    uncertain: {below_confidence: 0.5}
    source:
      - Route each support message to one team.
      - Everything else goes to other.

rules:
  to_billing:
    when: {team: billing}
    then: billing
    source: Payments, invoices and prices go to billing.
  to_technical:
    when: {team: technical}
    then: technical
    source: Errors, crashes and slowness go to technical.
  to_account:
    when: {team: account}
    then: account
    source: Signing in, passwords and user access go to account.

# Just under what was measured, so that a change for the worse fails `jevc check`.
calibration:
  decisions:
    wants_refund: {min_recall: {true: 0.85}}
    team: {min_settled_accuracy: 0.85, max_escalation: 0.3}
  verdict: {min_settled_accuracy: 0.85, max_escalation: 0.3}
