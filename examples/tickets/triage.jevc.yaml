version: 1
model: jev-1.14.0
schema: ticket.schema.json
state: state.schema.json
emit: [python]

verdicts: [page, review, queue]
on_unknown: review

# This example has no recorded answers. With a key, add `cases` and `recording`, and run `jevc eval`.
lint: {unmeasured-decision: off, unfired-rule: off}

patterns:
  enterprise:
    field: plan
    is: enterprise

# The schema gives the options and the levels. These entries only describe them.
decisions:
  team:
    criteria:
      billing: Invoices, charges, refunds or plans.
      platform: The product fails or is slow, or the customer asks how to use it.
      security: A leaked credential, a stranger in an account or a vulnerability.
      other: Any other subject.
    uncertain: {below_confidence: 0.5}
  impact:
    criteria:
      - The customer can work as usual.
      - The customer can work, with a workaround.
      - The customer cannot work.

rules:
  security_report:
    when: {team: {is: security}}
    then: page
    reason: A security report cannot wait in the queue.
  enterprise_outage:
    when: {enterprise: true, impact: {gte: 2.5}} # in the schema's numbers, 1 to 3
    then: page
    reason: An enterprise customer cannot work.
  refund_request:
    when: {wants_refund: true}
    then: review
    reason: A person approves each refund.
