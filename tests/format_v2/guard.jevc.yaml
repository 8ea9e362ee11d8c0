version: 1
prompts: [AGENTS.md]
state: tool-call
cases: [guard.cases.yaml]
emit:
  - claude-hook: {to: .claude/settings.json, if_missing: warn}
  - codex-hook: {to: .codex/hooks.json, protect: false}
  - copilot-hook: {to: .github/hooks/jevc.json}
  - gemini-hook: {to: .gemini/settings.json}
  - cursor-hook: {to: .cursor/hooks.json}
wrappers: [in-container]

patterns:
  force_push:
    command: git push
    flags: [--force, -f]
    then: deny
    source: Never force push.
  prints:
    changes: [src]
    language: python
    adds_code: print($$$)
    then: deny
    source: Never call `print` in `src`.
  fixme:
    adds: FIXME
    then: deny
    source: Never leave a `FIXME`.
  drops_assertion:
    removes: '^\s*assert '
    then: ask
    source: Never delete an assertion.
  grows_legacy:
    creates: [legacy]
    then: deny
    source: Never add a file to `legacy`.
  drops_migration:
    deletes: [migrations]
    then: deny
    at: [commit, merge]
    source: Never delete a migration.
  untested:
    changes: [src]
    without_changes: [tests]
    then: ask
    advisory: true
    source: Each change to `src` needs a test.
  small_letter:
    field: commit.message
    not_regex: '^[A-Z]'
    then: deny
    source: Start each commit message with a capital letter.
  on_hold:
    field: pull_request.labels
    regex: ^hold$
    then: deny
    source: Never merge a pull request that is labelled `hold`.
  runs_tests: {command: make test}
  untested_commit:
    command: git commit
    missing_step: {step: runs_tests, after_changes_to: [src]}
    then: deny
    source: Run `make test` before you commit a change to `src`.
