analysis_sources += files(
  'python_feature.c',
  'python_findings.c',
  'python_stacks.c',
  'qualified_names.c',
)
