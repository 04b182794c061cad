# The collector compiles these again with its own flags.
events_parser_sources = files('event_list.c', 'function_name.c', 'kernel_events.c')
events_sources = events_parser_sources
papi_in_shared_code = []
papi_in_static_code = []

if papi.found()
  events_sources += files('papi_library.c')
  papi_in_shared_code = files('papi_functions_shared.c')
  papi_in_static_code = files('papi_functions_static.c')
else
  events_sources += files('papi_absent.c')
endif

papi_header = papi.partial_dependency(compile_args: true, includes: true)

events = declare_dependency(
  link_with: static_library(
    'events',
    events_sources + papi_in_shared_code,
    dependencies: [capture, papi_header, dependency('dl')],
  ),
  dependencies: capture,
)
