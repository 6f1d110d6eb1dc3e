schema_id: task-file
required:
  id: {type: integer}
  title: {type: string, min_length: 5}
  type: {type: enum, values: [feature, bug_fix, chore]}
  status: {type: enum, values: [pending, in-progress, awaiting-verification, completed, paused, cancelled]}
  priority: {type: enum, values: [critical, high, medium, low]}
  created_date: {type: date, format: YYYY-MM-DD, auto_populate: git_creation_date}
optional:
  release_hold: {type: enum, values: [none, manual], default: none}
migration_notes:
  v1: {added: [id, title, type, status, priority, created_date], note: The first version.}
