analysis_sources += files(
  'rank_findings.c',
  'rank_map.c',
  'ranks.c',
  'ranks_table.c',
  'ranks_view.c',
)
