# `verbose` shows warnings, which do not block and would otherwise be hidden.
- id: tactful
  name: Tactful
  description: Check the tone of the staged changes.
  entry: tactful check --staged
  language: python
  stages: [pre-commit, manual]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: tactful-commit-msg
  name: Tactful (commit message)
  description: Check the tone of the commit message.
  entry: tactful check --commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
