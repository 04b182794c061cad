analysis_sources += files(
  'advice.c',
  'counters.c',
  'diagnosis.c',
  'first_lines.c',
  'loop_findings.c',
  'loop_marks.c',
  'loops_table.c',
  'loops_view.c',
  'mix_chart.c',
  'source_loops.c',
  'unoptimised.c',
)
