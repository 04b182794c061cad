analysis_sources += files(
  'site_shares.c',
  'waiting.c',
  'waiting_findings.c',
  'waiting_tables.c',
  'waiting_view.c',
)
