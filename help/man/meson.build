commands = ['cprof', 'cprof-merge', 'vmon'] + (has_gui ? ['vprof'] : [])

foreach name : commands
  install_man(name + '.1')

  # bash-completion loads a file by the name of the command.
  install_data(
    '../../data/completion.bash',
    rename: name,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endforeach

install_subdir('../reference', install_dir: get_option('datadir') / 'doc/vprof', strip_directory: true)
