# Copied, so that F1 also works in a build that is not installed.
configure_file(
  input: 'window.html',
  output: 'window.html',
  copy: true,
  install_dir: get_option('datadir') / 'vprof',
)
