analysis_sources += files(
  'numpy_calls.c',
  'python_feature.c',
  'python_findings.c',
  'python_stacks.c',
  'qualified_names.c',
)
