binary_sources = files(
  'decoder.c',
  'demangle.c',
  'disassembly.c',
  'linker_code_arm.c',
  'linker_code_x86.c',
  'loops/accesses.c',
  'loops/basic_blocks.c',
  'loops/build_options.c',
  'loops/evaluation.c',
  'loops/flow_graph.c',
  'loops/induction.c',
  'loops/loop_lines.c',
  'loops/loop_search.c',
  'loops/loop_traits.c',
  'loops/operation.c',
  'loops/operation_arm64.c',
  'loops/operation_sve.c',
  'loops/reductions.c',
  'loops/routine_analysis.c',
  'loops/value.c',
  'loops/variables.c',
  'object_file.c',
  'parameters.c',
  'relocations.c',
  'routine_index.c',
  'routine_names.c',
  'scope_walk.c',
  'shared_code.c',
  'symbol_parts.c',
  'symbolise.c',
  'unit_sites.c',
  'zstd_sections.c',
)

binary_dependencies = [
  model,
  dependency('threads'),
  libelf,
  libdw,
  libiberty,
]

capstone = dependency('capstone', version: '>= 4.0', required: get_option('capstone'))
if capstone.found()
  binary_sources += files('decoder_capstone.c')
  binary_dependencies += declare_dependency(dependencies: capstone, compile_args: '-DHAVE_CAPSTONE')
endif

# Zydis has no pkg-config file. This header is there from version 4 on.
zydis = cc.find_library('Zydis', has_headers: 'Zydis/Disassembler.h', required: get_option('zydis'))
if zydis.found()
  binary_sources += files('decoder_zydis.c', 'loops/operation_x86.c')
  binary_dependencies += declare_dependency(dependencies: zydis, compile_args: '-DHAVE_ZYDIS')
endif

zstd = dependency('libzstd', required: get_option('zstd'))
if zstd.found()
  binary_dependencies += declare_dependency(dependencies: zstd, compile_args: '-DHAVE_ZSTD')
endif

binary = declare_dependency(
  link_with: static_library('binary', binary_sources, dependencies: binary_dependencies),
  dependencies: binary_dependencies,
)
