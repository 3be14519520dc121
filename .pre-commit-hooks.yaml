# Both need trimwrit on the PATH.
- id: trimwrit-lint
  name: trimwrit lint
  description: Reports what is wrong in the agent's rule files
  entry: trimwrit lint
  language: system
  pass_filenames: false
  # Deleting or renaming any file can make a rule false.
  always_run: true
- id: trimwrit-check
  name: trimwrit check
  description: Proves the graders of the cases on their samples
  entry: trimwrit check
  language: system
  pass_filenames: false
  files: (^|/)evals/
