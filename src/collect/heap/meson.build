heap_collector = static_library(
  'heap-collector',
  'accounts.c',
  'exit_mark.c',
  'heap.c',
  'intervals.c',
  'live_blocks.c',
  'malloc_wrappers.c',
  'mapping_wrappers.c',
  'mappings.c',
  'new_wrappers.c',
  'next_allocator.c',
  'record_pool.c',
  'residency.c',
  'sample_cost.c',
  'sampling.c',
  'tracking.c',
  # Always optimised: the wrappers must end in jumps, or sanitizers would take them for the caller.
  kwargs: in_process + {
    'c_args': in_process['c_args'] + ['-fno-builtin', '-fno-plt'],
    'override_options': in_process['override_options'] + ['optimization=2'],
  },
)
