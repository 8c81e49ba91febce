- id: caplint
  name: caplint
  description: Finds closure-capture bugs in C#. Builds caplint with Cargo on the first run.
  language: script
  entry: packaging/pre-commit/caplint check
  files: (?i)\.(cs|csx|razor|cshtml)$
  require_serial: true

- id: caplint-system
  name: caplint
  description: Finds closure-capture bugs in C#, with the caplint that is on PATH.
  language: system
  entry: caplint check
  files: (?i)\.(cs|csx|razor|cshtml)$
  require_serial: true
