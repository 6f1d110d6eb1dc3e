- id: git-medic
  name: git medic
  description: Rejects a commit that adds damage to the task board.
  entry: git-medic hook pre-commit
  language: rust
  pass_filenames: false
  # A deleted record is damage too, and matches no file pattern.
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"

- id: git-medic-push
  name: git medic (push)
  description: Stops a push that adds damage to the task board.
  entry: git-medic hook pre-push
  language: rust
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
