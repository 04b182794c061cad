# This code runs inside other people's programs. It is never sanitized, since a sanitizer's
# runtime cannot be preloaded into them. The stack protector reads thread-local storage, which the
# writer thread lacks; and it must be possible to unwind through every instruction. Link-time
# optimisation would lose the assembly that gives wrappers their versions.
in_process = {
  'c_args': ['-fno-stack-protector', '-fasynchronous-unwind-tables', '-U_FORTIFY_SOURCE', '-fno-lto'],
  'gnu_symbol_visibility': 'hidden',
  'include_directories': source_root,
  'override_options': ['b_sanitize=none'],
}

has_object_lookup = cc.has_function('_dl_find_object')
object_lookup_by_list = files('runtime/modules/object_lookup_list.c')

elf_reader_sources = files(
  'runtime/modules/elf_file.c',
  'runtime/system/kernel.c',
  'runtime/system/safe_memory.c',
)
unwinder_sources = files(
  'stack/unwind/cfi.c',
  'stack/unwind/cursor.c',
  'stack/unwind/eh_frame.c',
  'stack/unwind/eh_frame_search.c',
  'stack/unwind/expression.c',
  'stack/unwind/frame_layout_@0@.c'.format(host_machine.cpu_family()),
  'stack/unwind/frame_state.c',
  'stack/unwind/generated_step.c',
  'stack/unwind/prologue.c',
  'stack/unwind/row_cache.c',
  'stack/unwind/stubs_@0@.c'.format(host_machine.cpu_family()),
  'stack/unwind/unwinder.c',
)
if host_machine.cpu_family() == 'x86_64'
  unwinder_sources += files('stack/unwind/x86_instruction.c')
endif

collector_runtime = static_library(
  'collector-runtime',
  capture_sources,
  elf_reader_sources,
  unwinder_sources,
  has_object_lookup ? 'runtime/modules/object_lookup_loader.c' : object_lookup_by_list,
  'runtime/asan_options.c',
  'runtime/event_watch.c',
  'runtime/identity.c',
  'runtime/linked_copy.c',
  'runtime/measuring.c',
  'runtime/modules/exported_symbols.c',
  'runtime/modules/generated_routines.c',
  'runtime/modules/loaded_object.c',
  'runtime/modules/module_file.c',
  'runtime/modules/modules.c',
  'runtime/modules/named_routines.c',
  'runtime/notices.c',
  'runtime/output/capture_file.c',
  'runtime/output/capture_naming.c',
  'runtime/output/earlier_run.c',
  'runtime/output/frame_table.c',
  'runtime/output/generated_names.c',
  'runtime/output/output_file.c',
  'runtime/output/short_output.c',
  'runtime/output/tail.c',
  'runtime/output/totals_output.c',
  'runtime/output/writer_thread.c',
  'runtime/process_status.c',
  'runtime/runtime.c',
  'runtime/settings.c',
  'runtime/signals/shared_signal.c',
  'runtime/signals/signal_stack.c',
  'runtime/system/file_lines.c',
  'runtime/system/folder.c',
  'runtime/system/mappings.c',
  'runtime/system/seccomp_filter.c',
  'runtime/system/slot_pool.c',
  'runtime/thread_lives.c',
  'runtime/unprofiled.c',
  'runtime/warning.c',
  'stack/channel.c',
  'stack/interpreter.c',
  'stack/metrics.c',
  'stack/recorder.c',
  'stack/ring.c',
  'stack/stack_link.c',
  'stack/unwind/file_tables.c',
  'stack/unwind/function_index.c',
  'stack/unwind/static_index.c',
  kwargs: in_process,
)

# Those that a static link can have too.
basic_wrappers = static_library(
  'basic-wrappers',
  'wrappers/exit.c',
  'wrappers/seccomp.c',
  'wrappers/threads.c',
  kwargs: in_process,
)

process_wrappers = static_library(
  'process-wrappers',
  'monitor/wait_wrappers.c',
  'runtime/next_functions.c',
  'wrappers/c11_threads.c',
  'wrappers/exec.c',
  'wrappers/memory_lock.c',
  'wrappers/process.c',
  'wrappers/resource_limits.c',
  'wrappers/system_call.c',
  kwargs: in_process,
)

signal_wrappers = static_library('signal-wrappers', 'wrappers/signals.c', kwargs: in_process)
needing_loader = static_library(
  'needing-loader',
  'calls/jumps.c',
  'runtime/modules/imports.c',
  'runtime/own_copying.c',
  'wrappers/library_start.c',
  papi_in_shared_code,
  dependencies: papi_header,
  kwargs: in_process,
)

flow_collector = static_library(
  'flow-collector',
  'calls/caller.c',
  'calls/flow.c',
  'calls/hook_costs.c',
  'calls/hooks.c',
  'calls/scopes.c',
  'calls/slow_path.c',
  'calls/totals.c',
  'calls/tracer.c',
  kwargs: in_process,
)

trigger_collector = static_library(
  'trigger-collector',
  'triggers/counters.c',
  'triggers/counts.c',
  'triggers/find_function.c',
  'triggers/kept_event.c',
  'triggers/trigger.c',
  'triggers/trigger_time.c',
  kwargs: in_process,
)

program_interface = static_library(
  'program-interface',
  'api/control.c',
  'blocks/blocks.c',
  kwargs: in_process,
)

sample_collector = static_library(
  'sample-collector',
  'cpu/cpu_time.c',
  'cpu/cpu_timer.c',
  'cpu/mode_probe.c',
  'cpu/papi_source.c',
  'cpu/perf_source.c',
  'cpu/plan.c',
  'cpu/rhythm.c',
  'cpu/sample_pace.c',
  'cpu/sampler.c',
  'cpu/sources.c',
  'cpu/thread_usage.c',
  events_sources,
  dependencies: papi_header,
  kwargs: in_process,
)

procmon_collector = static_library(
  'procmon-collector',
  'monitor/killed_children.c',
  'monitor/monitor.c',
  'monitor/readings.c',
  'monitor/schedule.c',
  kwargs: in_process,
)

io_collector = static_library(
  'io-collector',
  'io/descriptors.c',
  'io/file_io.c',
  'io/file_table.c',
  'io/stdio_hooks.c',
  'io/wrappers.c',
  kwargs: in_process,
)

subdir('generated')
subdir('blocked')
subdir('heap')
subdir('mpi')
subdir('openmp')
subdir('python')

# Parts of libc since glibc 2.34.
libc_parts = [dependency('dl'), dependency('threads'), cc.find_library('rt')]

version_scripts = ['runtime/next_functions.map']
if host_machine.cpu_family() == 'x86_64'
  # First, since a caller that names no version gets the first one.
  version_scripts = ['runtime/next_functions_x86_64.map'] + version_scripts
endif
with_versions = []
foreach script : version_scripts
  with_versions += '-Wl,--version-script=' + meson.current_source_dir() / script
endforeach

with_replaceable = '-Wl,--dynamic-list=' + meson.current_source_dir() / 'replaceable.list'

preloadable = in_process + {
  'link_with': [sample_collector, blocked_collector, procmon_collector, collector_runtime],
  'dependencies': libc_parts,
  # Lazy binding would run the loader inside the signal handler.
  # The sorting is for LARGE_VARIABLE.
  'link_args': [
    '-Wl,-z,now',
    '-Wl,-z,nodelete',
    '-Wl,-Bsymbolic-functions',
    '-Wl,--sort-section=name',
    with_replaceable,
  ] + with_versions,
  'link_depends': files(version_scripts, 'replaceable.list'),
  'install': true,
}

in_every_libvmon = [
  basic_wrappers,
  signal_wrappers,
  flow_collector,
  trigger_collector,
  program_interface,
]
in_shared_libvmon = in_every_libvmon + [
  process_wrappers,
  needing_loader,
  heap_collector,
  openmp_collector,
  message_collector,
  python_collector,
  generated_collector,
]

libvmon_source = files('libvmon.c')
libvmon = shared_library('vmon', libvmon_source, link_whole: in_shared_libvmon, kwargs: preloadable)

collector_libraries = [
  libvmon,
  shared_library(
    'procmon',
    'libprocmon.c',
    link_whole: [basic_wrappers, process_wrappers],
    kwargs: preloadable,
  ),
  # By its inner name it also serves a program that is linked with libvmon.so.
  shared_library(
    'vmon-io',
    'libvmon.c',
    link_whole: in_shared_libvmon + [io_collector],
    kwargs: preloadable + {
      'c_args': in_process['c_args'] + ['-DWITH_FILE_IO'],
      'link_args': preloadable['link_args'] + ['-Wl,-soname,libvmon.so'],
    },
  ),
]

# PAPI's own build has libpfm inside libpapi.a. Debian's leaves it to the link line, where VProf's
# users have never had to name it, and so libvmon.a brings a copy.
static_papi_args = []
pfm_archive = ''
if papi.found()
  static_link = ['-static', '-L' + papi_folder, '-lpapi']
  starts_papi = 'int PAPI_library_init(int); int main(void) { return PAPI_library_init(0); }'
  pfm = run_command(cc.cmd_array(), '-B' + papi_folder, '-print-file-name=libpfm.a', check: false)

  if cc.links(starts_papi, args: static_link + ['-ldl', '-lrt', '-pthread'], name: 'static PAPI')
    static_papi_args = ['-DPAPI_LINKS_STATICALLY']
  elif cc.links(
    starts_papi,
    args: static_link + [pfm.stdout().strip(), '-ldl', '-lrt', '-pthread'],
    name: 'static PAPI with libpfm',
  )
    static_papi_args = ['-DPAPI_LINKS_STATICALLY', '-DPAPI_NEEDS_OUR_PFM']
    pfm_archive = pfm.stdout().strip()
  endif
endif

static_start = static_library(
  'static-start',
  'libvmon_static.c',
  'runtime/next_functions_static.c',
  papi_in_static_code,
  dependencies: papi_header,
  kwargs: in_process + {'c_args': in_process['c_args'] + static_papi_args},
)

collector_libraries += custom_target(
  input: [static_start, in_every_libvmon, preloadable['link_with']],
  output: 'libvmon.a',
  command: [
    find_program('prelink'),
    '@OUTPUT@',
    find_program('objcopy'),
    find_program('ar'),
    pfm_archive,
    '@INPUT@',
    '--',
    cc.cmd_array(),
  ],
  install: true,
  install_dir: get_option('libdir'),
)

starters = {
  'vmonauto.o': 'api/vmonauto.c',
  'vmonauto_gcc.o': 'api/vmonauto.c',
  'vmonauto_pmpi.o': 'api/vmonauto_pmpi.c',
}
foreach name, source : starters
  starter = static_library(
    name.underscorify(),
    source,
    kwargs: in_process + {'gnu_symbol_visibility': 'default'},
  )
  collector_libraries += custom_target(
    input: starter,
    output: name,
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive', '@INPUT@'],
    install: true,
    install_dir: get_option('libdir'),
  )
endforeach

install_headers('api/vmon.h', 'api/vmon.f90')

import('pkgconfig').generate(
  name: 'vmon',
  description: 'The collector of the VProf profiler',
  libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}', '-lvmon'],
  libraries_private: ['-ldl', '-lrt', '-pthread'],
  variables: {
    'auto_object': '${libdir}/vmonauto_gcc.o',
    'mpi_object': '${libdir}/vmonauto_pmpi.o',
    'fortran_module': '${includedir}/vmon.f90',
  },
)

if mpis.keys().length() > 0
  mpi_library = preloadable + {'link_with': []}
  collector_libraries += shared_library('vmon-mpi', mpi_entry_sources, kwargs: mpi_library)
endif

# So that the small steps of a traced call are inlined into its wrapper.
whole_program = cc.has_link_argument('-flto') ? ['-flto'] : []
foreach family, mpi : mpis
  headers = mpi.partial_dependency(compile_args: true, includes: true).as_system()
  collector_libraries += shared_module(
    'vmon-' + family,
    mpi_tracer_sources,
    kwargs: mpi_library + {
      'dependencies': [headers, dependency('threads')],
      'c_args': in_process['c_args'] + whole_program,
      'link_args': preloadable['link_args'] + whole_program,
    },
  )
endforeach
