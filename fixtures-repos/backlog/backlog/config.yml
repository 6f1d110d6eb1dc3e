project_name: "Lighthouse"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
check_active_branches: false
task_prefix: "lamp"
