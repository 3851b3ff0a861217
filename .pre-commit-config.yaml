# The static checks of .ci/run, with the tools that the README's test command installs.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types_or: [python, jupyter, markdown]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^svmqp/
        pass_filenames: false
      - id: layers
        name: layer contract
        entry: .venv/bin/lint-imports --no-cache
        language: system
        files: ^svmqp/
        pass_filenames: false
