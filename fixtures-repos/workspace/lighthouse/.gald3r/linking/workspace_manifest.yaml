workspace:
  id: coast
  owner_repository_id: lighthouse
repositories:
  - id: lighthouse
    local_path: .
    workspace_role: control_project
    lifecycle_status: active
    allowed_write_policy: {write_allowed: true}
  - id: buoy
    local_path: ../buoy
    workspace_role: controlled_member
    lifecycle_status: active_member
    allowed_write_policy: {write_allowed: true, allowed_touch_policies: [source_only]}
  - id: harbour
    local_path: ../harbour
    workspace_role: autonomous_child
    lifecycle_status: active
    allowed_write_policy: {write_allowed: false}
controlled_members:
  repository_ids: [buoy]
routing_policy:
  workspace_touch_policy_values: [source_only, docs_only]
