version: 1
model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0  # an open model; for Jev, write jev-1.14.0
prompts: [AGENTS.md]
cases: [guard.cases.yaml]
recording: guard.recording.jsonl
state: tool-call
emit:
  - claude-hook
lint: {ignored-scope: off}  # this folder stands for the root of a project

patterns:
  force_push:
    command: git push
    flags: [--force, -f, --force-with-lease]
    then: deny
    reason: Push a new commit instead.
    source: Never force push.
  forced_ref:
    command: git push
    regex: \s\+\w
    then: deny
    reason: Push a new commit instead.
    source: Never force push.
  long_subject:
    field: commit.message
    regex: ^.{73}
    then: deny
    reason: Move the rest to the body.
    source: Keep the first line of a commit message within 72 characters.
  other_package_manager:
    command: [npm, yarn]
    then: deny
    reason: Use pnpm.
    source: Never use npm or yarn here.
  hard_reset:
    command: git reset
    flags: [--hard]
    then: ask
    reason: It discards uncommitted work.
    source: Don't run `git reset --hard` unless the user asks.
  deletes_folder:
    command: rm
    flags: [-r, -R, --recursive]
    except_args: ['**/node_modules', '**/dist']
    then: ask
    reason: The user decides which folders go.
    source: Ask before deleting a folder, except `node_modules` and `dist`.
  edits_lock_file:
    writes: [pnpm-lock.yaml]
    then: deny
    reason: Run `pnpm install`.
    source: Do not edit `pnpm-lock.yaml`
  runs_tests:
    command: [pnpm test, pnpm run test]
  untested_api:
    changes: [api/**/*.ts]
    without_changes: ['**/*.test.ts']
    then: ask
    advisory: true
    reason: Add or change a test.
    source: Add a test with each change to the API.
  untested_finish:
    missing_step: {step: runs_tests, after_changes_to: [api, web]}
    then: deny
    reason: Run `pnpm test`.
    source: Run `pnpm test` before you finish.
  uses_any:
    language: typescript
    adds_code: {kind: predefined_type, regex: ^any$}
    then: deny
    reason: Use `unknown`, and narrow it.
    source: Never use `any` in TypeScript.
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
