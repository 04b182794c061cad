formats_sources += files(
  'capture_calls.c',
  'otf2_reader.c',
  'picl_line.c',
  'picl_new.c',
  'picl_old.c',
  'picl_reader.c',
  'player.c',
  'pvm_groups.c',
  'script.c',
  'sddf_own.c',
  'sddf_paragraph.c',
  'sddf_parser.c',
  'sddf_pvm.c',
  'sddf_reader.c',
  'sddf_scanner.c',
)

otf2 = dependency('otf2', version: '>= 3.0', required: get_option('otf2'))
if otf2.found()
  formats_sources += files('otf2_archive.c', 'otf2_definitions.c', 'otf2_events.c')
  otf2 = declare_dependency(dependencies: otf2, compile_args: '-DHAVE_OTF2')
endif
