# This repository runs its own hooks from the working tree. `make .venv/ready` installs it.
default_install_hook_types: [pre-commit, commit-msg]
default_stages: [pre-commit]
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
      - id: jevc-enforce
        name: jevc enforce
        entry: .venv/bin/jevc enforce prompts
        language: system
        pass_filenames: false
        always_run: true
      - id: jevc-enforce-message
        name: jevc enforce, with the message
        entry: .venv/bin/jevc enforce prompts --message-file
        language: system
        always_run: true
        stages: [commit-msg]
      - id: ruff
        name: ruff
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
