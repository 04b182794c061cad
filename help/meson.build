pages = [
  'batch.page',
  'calls.page',
  'classic.page',
  'compare.page',
  'counters.page',
  'filter.page',
  'flame.page',
  'imbalance.page',
  'index.page',
  'leak.page',
  'messages.page',
  'open.page',
  'overview.page',
  'record.page',
  'report.page',
  'slow-line.page',
]

# Copied, so that F1 also works in a build that is not installed.
foreach page : pages
  configure_file(
    input: 'C' / page,
    output: page,
    copy: true,
    install_dir: get_option('datadir') / 'help/C/vprof',
  )
endforeach
