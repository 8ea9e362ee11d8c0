# Both check the whole project on every commit: a `files` filter would miss a deleted file.
- id: jevc-compile
  name: jevc compile
  description: Bring the artifacts up to date, and fail if that changed any.
  entry: jevc compile --hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
- id: jevc-check
  name: jevc check
  description: Fail when prose, specs, artifacts, cases and recordings disagree.
  entry: jevc check --hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
