analysis_sources += files(
  'commands_table.c',
  'job_view.c',
  'multitasking.c',
  'verdict.c',
)
