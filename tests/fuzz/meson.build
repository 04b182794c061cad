fuzz_support = declare_dependency(
  link_with: static_library(
    'fuzz-support',
    'examples.c',
    'exercise.c',
    include_directories: include_directories('..'),
    dependencies: load,
  ),
  dependencies: load,
  include_directories: include_directories('..'),
)

executable('list', 'list.c', dependencies: fuzz_support)

# Every build compiles the targets, so that they keep up with the code. "./run fuzz" links them.
# The collector's own build is never sanitized, so its parsers are compiled again.
fuzz_targets = {
  'generated': generated_parser_sources + elf_reader_sources,
  'readers': [],
  'settings': events_parser_sources,
  'symbols': elf_reader_sources,
  'texts': [],
  'unwind': unwinder_sources,
}
foreach name, sources : fuzz_targets
  target = static_library(name, name + '.c', 'signals.c', sources, dependencies: fuzz_support)
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable(name, link_whole: target, link_args: '-fsanitize=fuzzer', dependencies: fuzz_support)
  endif
endforeach
