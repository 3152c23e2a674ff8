- id: waitscope
  name: waitscope
  description: Find missing waits, hazards and LDS races in AMD GPU code. Builds waitscope with Rust.
  entry: waitscope check --format short --severity warning
  language: rust
  files: \.(s|amdgcn|hsaco|co)$
  require_serial: true
- id: waitscope-installed
  name: waitscope
  description: The same, with a waitscope that is on the PATH.
  entry: waitscope check --format short --severity warning
  language: system
  files: \.(s|amdgcn|hsaco|co)$
  require_serial: true
