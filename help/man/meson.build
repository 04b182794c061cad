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

manual_folder = get_option('datadir') / 'doc/vprof'
install_data('../README.md', '../overview.png', install_dir: manual_folder)
foreach part : ['displays', 'internals', 'reference', 'tutorials']
  install_subdir('..' / part, install_dir: manual_folder)
endforeach
