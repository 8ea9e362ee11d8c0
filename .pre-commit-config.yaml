# This repository runs its own hooks from the working tree. `make .venv/ready` installs it.
repos:
  - repo: local
    hooks:
      - id: jevc-compile
        name: jevc compile
        entry: .venv/bin/jevc compile --hook
        language: system
        pass_filenames: false
        always_run: true
      - id: jevc-check
        name: jevc check
        entry: .venv/bin/jevc check --hook
        language: system
        pass_filenames: false
        always_run: true
      - id: ruff
        name: ruff
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
