schema_version: fix-mappings-v1
status: {done: qa_complete, completed: qa_complete, wip: coding}
priority: {urgent: critical}
