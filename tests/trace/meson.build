trace_support = declare_dependency(
  link_with: static_library('trace-support', 'traces.c', dependencies: support),
  dependencies: support,
)

foreach name : ['analysis', 'displays', 'readers']
  program = executable('trace-' + name, name + '.c', dependencies: trace_support)
  test('trace/' + name, program, kwargs: every_test)
endforeach

if otf2.found()
  program = executable('trace-otf2', 'otf2.c', dependencies: [trace_support, otf2])
  test('trace/otf2', program, kwargs: every_test)
endif

# The tracer is the same in a sanitized build, so once is enough.
if not is_sanitized
  foreach name : ['coverage', 'tracer']
    program = executable('trace-' + name, name + '.c', dependencies: trace_support)
    foreach family : mpis.keys()
      test(
        'trace/@0@-@1@'.format(name, family),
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
  test('trace/window', find_program('../vprof/headless'), args: program, kwargs: every_test)
endif

executable('drawing', '../bench/drawing.c', dependencies: support)
