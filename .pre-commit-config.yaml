# CI's own linters, at the versions in constraints.txt. Turn it on with: pre-commit install
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: scripts/lint
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
