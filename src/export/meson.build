analysis_sources += files(
  'callgrind.c',
  'folded.c',
  'json.c',
  'classic/classic.c',
  'classic/columns.c',
  'classic/html.c',
  'classic/text.c',
)
