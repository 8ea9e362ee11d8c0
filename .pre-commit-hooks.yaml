# Each looks at the whole project on every commit: a `files` filter would miss a deleted file.
- id: jevc-compile
  name: jevc compile
  description: Bring the artifacts up to date, and fail if that changed any.
  entry: jevc compile --hook
  language: python
  minimum_pre_commit_version: 3.2.0  # the first to know these stage names
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
- id: jevc-check
  name: jevc check
  description: Fail when prose, specs, artifacts, cases and recordings disagree.
  entry: jevc check --hook
  language: python
  minimum_pre_commit_version: 3.2.0
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
- id: jevc-enforce
  name: jevc enforce
  description: Refuse a staged change that breaks a rule.
  entry: jevc enforce
  language: python
  minimum_pre_commit_version: 3.2.0
  always_run: true
  pass_filenames: false
  verbose: true  # advice fails nothing, and pre-commit would hide it
  stages: [pre-commit]
- id: jevc-enforce-message
  name: jevc enforce, with the message
  description: Refuse a commit whose message breaks a rule, or lacks an approval that it needs.
  entry: jevc enforce --message-file
  language: python
  minimum_pre_commit_version: 3.2.0
  always_run: true
  stages: [commit-msg]
