# The collector compiles these again with its own flags.
capture_sources = files(
  'buffer.c',
  'checksum.c',
  'escape.c',
  'header.c',
  'pacing.c',
  'proc_row.c',
  'proc_text.c',
  'procmon_format.c',
  'procmon_writer.c',
  'rank.c',
  'run_layout.c',
  'shared_pages.c',
  'short_file.c',
  'writer.c',
)

capture = declare_dependency(
  link_with: static_library('capture', capture_sources, include_directories: source_root),
  include_directories: source_root,
)
