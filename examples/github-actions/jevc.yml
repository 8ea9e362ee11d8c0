# Copy this file to .github/workflows/jevc.yml and set JEVC_GIT_URL. It needs no API key.
name: jevc

on:
  pull_request:
    # Rules and approvals may concern the title, the body and the labels.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # SET THIS: the git repository that holds jevc, then `@` and a tag or commit.
  JEVC_GIT_URL: https://example.com/your-copy/jevc.git@v0.2.0

jobs:
  jevc:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is the base branch.
          # `jevc enforce` needs all of the other parent's commits too.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install jevc
        id: install
        run: python -m pip install "git+$JEVC_GIT_URL"

      - name: Check
        run: jevc check --strict --format github

      - name: Enforce the rules on the change
        if: ${{ !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request' }}
        # To check the rules that need the model too, drop `--offline` and set TYPESAFE_API_KEY.
        run: jevc enforce --since HEAD^1 --offline --format github

      - name: Diff of meaning
        # Also after a failed check: that is when the reviewer needs it most.
        if: ${{ !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request' }}
        # Add `--fail-on looser` to block a change that may allow more.
        run: jevc diff HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY"
