schema_version: "1.0"

preset:
  id: git-medic
  name: Feature numbers from git medic
  version: "1.0.0"
  description: Takes a new feature's number from `git medic next-id`, so that two branches never share one
  license: MIT OR Apache-2.0

requires:
  speckit_version: ">=1.0.0"

provides:
  templates:
    - type: command
      name: speckit.specify
      file: commands/speckit.specify.md
      description: Reserves the number before anything else chooses one
      strategy: prepend
