# yaml-language-server: $schema=../docs/reference/spec.schema.json
version: 1
model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0
prompts: [../AGENTS.md]
state: tool-call
cases: [../fixtures/guard.yaml]
recording: ../fixtures/guard.recording.jsonl
calibration:  # a floor under what the open model reaches
  decisions: {adds_secret: {min_accuracy: 0.7, max_brier: 0.25}}
emit:
  - claude-hook

patterns:
  force_push:
    command: git push
    flags: [--force, -f, --force-with-lease]
    then: deny
    reason: Push a new commit instead.
    source: Force push.
  forced_ref:
    command: git push
    regex: \s\+\w
    then: deny
    reason: Push a new commit instead.
    source: Force push.
  leaves_breakpoint:
    language: python
    adds_code: breakpoint()
    then: deny
    reason: Remove it.
    source: Leave a `breakpoint()` in the code.
  runs_lint:
    command: make lint
  skips_hooks:
    command: git commit
    flags: [--no-verify, -n]
    then: deny
    reason: Repair what the hook reports.
    source: Skip the hooks with `git commit --no-verify`.
  edits_record:
    writes: ['{fixtures,prompts,examples}/**/*.{recording.jsonl,jevc.lock}']
    then: deny
    reason: Run `jevc eval` or `jevc lift`.
    source: Edit a recording or a lock by hand.
  edits_artifact:
    writes: [prompts/guard]
    then: deny
    reason: Edit the spec, and run `jevc compile`.
    source: Edit the compiled files in `prompts/guard/`.
  edits_sample:
    then: ask
    reason: Later releases must open these files as they are.
    source: Changing a sample project in `tests/format_v*/`, which stands for what users have stored.
    changes: [tests/format_v*]
  unlinted_commit:
    command: git commit
    missing_step: {step: runs_lint, after_changes_to: ['**/*.py']}
    then: deny
    reason: Run `make lint`.
    source: Run `make lint` before you commit a change to Python code.
  untested_change:
    changes: [jevc/**]
    without_changes: [tests/**]
    then: ask
    advisory: true
    reason: Add a test, or say why none is needed.
    source: A change to the source comes with a test.
  writes_source:
    tool: [Edit, Write, MultiEdit]
    writes: ['**', '!tests/**']
  names_secret:
    tool: [Edit, Write, MultiEdit]
    field: content
    regex: (?i)password|secret|token|api_?key

decisions:
  adds_secret:
    kind: noul
    instructions: Does `content` hold a real credential?
    criteria:
      true: The text contains a literal password or secret key value.
      false: The text reads its secret from the environment, or holds only a placeholder.

rules:
  no_secrets:
    when: {writes_source: true, names_secret: true, adds_secret: true}
    then: deny
    reason: Read it from the environment.
    source: Write a real credential into a file
