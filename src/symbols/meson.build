symbols_sources = files(
  'demangle.c',
  'disassembly.c',
  'object_file.c',
  'routine_index.c',
  'scope_walk.c',
  'symbolise.c',
  'unit_sites.c',
)

capstone = dependency('capstone', version: '>= 4.0', required: get_option('capstone'))

symbols_dependencies = [
  model,
  declare_dependency(dependencies: capstone, compile_args: capstone.found() ? '-DHAVE_CAPSTONE' : []),
  dependency('libelf'),
  dependency('libdw', version: '>= 0.176'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
]

symbols = declare_dependency(
  link_with: static_library('symbols', symbols_sources, dependencies: symbols_dependencies),
  dependencies: symbols_dependencies,
)
