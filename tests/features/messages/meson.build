trace_support = declare_dependency(
  link_with: static_library('trace-support', 'traces.c', dependencies: support),
  dependencies: support,
)

foreach name : ['analysis', 'displays', 'readers']
  program = executable('trace-' + name, name + '.c', dependencies: trace_support)
  test('features/messages/' + name, program, kwargs: every_test)
endforeach

if otf2.found()
  program = executable('trace-otf2', 'otf2.c', dependencies: [trace_support, otf2])
  test('features/messages/otf2', program, kwargs: every_test)
endif

# The tracer is the same in a sanitized build, so once is enough.
if not is_sanitized
  foreach name : ['coverage', 'tracer']
    program = executable('trace-' + name, name + '.c', dependencies: trace_support)
    foreach family : mpis.keys()
      test(
        'features/messages/@0@-@1@'.format(name, family),
        find_program('env'),
        args: ['MPI_FAMILY=' + family, program],
        kwargs: every_test,
      )
    endforeach
  endforeach
endif

if has_gui
  program = executable(
    'trace-window',
    'window.c',
    link_with: driver,
    dependencies: [gui, trace_support],
  )
  test('features/messages/window', find_program('../../apps/vprof/headless'), args: program, kwargs: every_test)
endif

executable('drawing', '../../bench/drawing.c', dependencies: support)
