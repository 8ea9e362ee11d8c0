version: 1
model: jev-1.14.0
schema: ticket.json
lint: {unmeasured-decision: off}
decisions:
  stars: {criteria: [Cross, Calm, Glad], uncertain: {below_confidence: 0.6}}
rules:
  praise:
    when: {stars: {gte: 2.5}}
    unless: {team: {in: [billing]}}
    then: ask
    ignore: {unfired-rule: It has no recording.}
