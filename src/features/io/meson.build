analysis_sources += files(
  'files.c',
  'files_table.c',
  'files_view.c',
  'small_calls.c',
)
