schemas:
  - {pattern: ".gald3r/tasks/**/*.md", schema_id: task-file, current_version: v1, history: [v1]}
  - {pattern: ".gald3r/TASKS.md", schema_id: TASKS-md, current_version: v1, history: [v1]}
