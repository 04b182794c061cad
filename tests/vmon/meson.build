names += [
  'vmon/attach',
  'vmon/command',
  'vmon/identity',
  'vmon/job_control',
  'vmon/losses',
  'vmon/size_limit',
]
