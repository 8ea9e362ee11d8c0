version: 1
model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0
prompts: [AGENTS.md]
cases: [guard.cases.yaml]
recording: guard.recording.jsonl
state: tool-call
emit:
  - python
  - claude-hook: {to: .claude/settings.json}
  - claude: {only: [force_push], to: .claude/settings.json}

patterns:
  force_push:
    command: git push
    flags: [--force, -f]
    then: deny
    reason: Push a new commit instead.
    source: Never force push.
  writes_migration:
    tool: [Edit, Write, MultiEdit]
    writes: ['**/migrations/*.sql']

decisions:
  destroys_data:
    kind: noul
    instructions: Does the SQL in `content` destroy stored data?
    criteria:
      true: The SQL drops or deletes existing data.
      false: The SQL creates or adds something new.

rules:
  destructive_migration:
    when: {writes_migration: true, destroys_data: true}
    then: deny
    reason: Stop using the data first, and leave its removal to a person.
    source: Never write a migration that destroys data.
