schema_id: TASKS-md
structure: {document_type: markdown}
required: [legend_section, task_rows]
