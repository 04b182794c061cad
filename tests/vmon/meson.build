names += [
  'vmon/attach',
  'vmon/command',
]
