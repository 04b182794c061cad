generated_parser_sources = files('../runtime/system/file_lines.c', 'jitdump.c', 'perf_map.c')

generated_collector = static_library(
  'generated-collector',
  'debugger_list.c',
  'generated.c',
  'jitdump.c',
  'perf_map.c',
  kwargs: in_process,
)
