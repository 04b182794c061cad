fuzz_support = declare_dependency(
  link_with: static_library(
    'fuzz-support',
    'examples.c',
    'exercise.c',
    include_directories: include_directories('..'),
    dependencies: [load, report],
  ),
  dependencies: [load, report],
  include_directories: include_directories('..'),
)

executable('list', 'list.c', dependencies: fuzz_support)

# Every build compiles the targets, so that they keep up with the code. "./run fuzz" links them.
foreach name : ['readers', 'symbols', 'texts']
  target = static_library(name, name + '.c', 'traps.c', dependencies: fuzz_support)
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable(name, link_whole: target, link_args: '-fsanitize=fuzzer', dependencies: fuzz_support)
  endif
endforeach
