formats_sources = files(
  'capture_calls.c',
  'capture_notices.c',
  'capture_reader.c',
  'capture_records.c',
  'capture_regions.c',
  'fields.c',
  'formats.c',
  'procmon_notes.c',
  'procmon_reader.c',
  'procmon_table.c',
  'text_lines.c',
)

formats = declare_dependency(
  link_with: static_library('formats', formats_sources, dependencies: [capture, model]),
  dependencies: [capture, model],
)
