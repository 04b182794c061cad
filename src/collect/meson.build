# This code runs inside other people's programs. It is never sanitized, since a sanitizer's
# runtime cannot be preloaded into them. The stack protector reads thread-local storage, which the
# scribe lacks; and it must be possible to unwind through every instruction.
in_process = {
  'c_args': ['-fno-stack-protector', '-fasynchronous-unwind-tables', '-U_FORTIFY_SOURCE'],
  'gnu_symbol_visibility': 'hidden',
  'include_directories': source_root,
  'override_options': ['b_sanitize=none'],
}

collector_runtime = static_library(
  'collector-runtime',
  capture_sources,
  'runtime/capture_file.c',
  'runtime/capture_naming.c',
  'runtime/frame_table.c',
  'runtime/identity.c',
  'runtime/kernel.c',
  'runtime/loaded_object.c',
  'runtime/module_file.c',
  'runtime/modules.c',
  'runtime/next_functions.c',
  'runtime/output_file.c',
  'runtime/runtime.c',
  'runtime/scribe.c',
  'runtime/settings.c',
  'runtime/shared_signal.c',
  'runtime/signal_stack.c',
  'runtime/slot_pool.c',
  'runtime/unprofiled.c',
  'runtime/unwind/cfi.c',
  'runtime/unwind/cursor.c',
  'runtime/unwind/eh_frame.c',
  'runtime/unwind/expression.c',
  'runtime/unwind/frame_state.c',
  'runtime/unwind/unwinder.c',
  'runtime/warning.c',
  kwargs: in_process,
)

process_wrappers = static_library(
  'process-wrappers',
  'wrappers/exec.c',
  'wrappers/process.c',
  'wrappers/threads.c',
  kwargs: in_process,
)

signal_wrappers = static_library('signal-wrappers', 'wrappers/signals.c', kwargs: in_process)

sample_collector = static_library(
  'sample-collector',
  'sample/channel.c',
  'sample/cpu_timer.c',
  'sample/mode_probe.c',
  'sample/ring.c',
  'sample/sampler.c',
  kwargs: in_process,
)

procmon_collector = static_library(
  'procmon-collector',
  'procmon/monitor.c',
  'procmon/readings.c',
  'procmon/schedule.c',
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

preloadable = in_process + {
  'link_with': [sample_collector, procmon_collector, collector_runtime],
  'dependencies': [dependency('dl'), dependency('threads')],
  # Lazy binding would run the loader inside the signal handler.
  'link_args': ['-Wl,-z,now', '-Wl,-z,nodelete'],
  'install': true,
}

collector_libraries = [
  shared_library('procmon', 'libprocmon.c', link_whole: process_wrappers, kwargs: preloadable),
  shared_library(
    'vmon',
    'libvmon.c',
    link_whole: [process_wrappers, signal_wrappers],
    kwargs: preloadable,
  ),
  shared_library(
    'vmon-io',
    'libvmon.c',
    link_whole: [process_wrappers, signal_wrappers, io_collector],
    kwargs: preloadable + {'c_args': in_process['c_args'] + ['-DWITH_FILE_IO']},
  ),
]
