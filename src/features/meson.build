# A feature is a folder and a row here. Views, lists and options come in this order.
feature_names = [
  'summary',
  'scaling',
  'hotspots',
  'python',
  'generated',
  'source',
  'loops',
  'tree',
  'calls',
  'blocks',
  'compare',
  'budget',
  'waiting',
  'memory',
  'heap',
  'job',
  'io',
  'ranks',
  'openmp',
  'mpi',
  'messages',
  'overhead', # After those that hide a runtime, since they look for our wrappers.
]

calls = []
foreach name : feature_names
  subdir(name)
  calls += 'X(@0@)'.format(name)
endforeach

analysis_sources += [
  files('composition.c', 'registry.c'),
  configure_file(output: 'feature_list.h', configuration: {'EACH_FEATURE(X)': ' '.join(calls)}),
]
