names += [
  'vmon/attach',
  'vmon/command',
  'vmon/size_limit',
]
