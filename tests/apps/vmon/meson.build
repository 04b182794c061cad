names += [
  'apps/vmon/attach',
  'apps/vmon/command',
  'apps/vmon/identity',
  'apps/vmon/job_control',
  'apps/vmon/losses',
  'apps/vmon/size_limit',
]
