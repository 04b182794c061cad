python_collector = static_library(
  'python-collector',
  'code_reader.c',
  'discovery.c',
  'frames.c',
  'layout.c',
  'line_table.c',
  'memory.c',
  'python.c',
  'text.c',
  'threads.c',
  'weave.c',
  kwargs: in_process,
)
