formats_sources = files(
  'capture_calls.c',
  'capture_notices.c',
  'capture_reader.c',
  'capture_records.c',
  'capture_regions.c',
  'classic_reader.c',
  'fields.c',
  'fields_writer.c',
  'folded_reader.c',
  'formats.c',
  'importer.c',
  'names_reader.c',
  'names_writer.c',
  'packed.c',
  'perf_data_reader.c',
  'perf_lines.c',
  'perf_script_reader.c',
  'perf_stacks.c',
  'procmon_notes.c',
  'procmon_reader.c',
  'procmon_table.c',
  'text_lines.c',
)
subdir('trace')

formats = declare_dependency(
  link_with: static_library('formats', formats_sources, dependencies: [capture, model, otf2]),
  dependencies: [capture, model, otf2],
)
