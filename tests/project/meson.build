names += [
  'project/translations',
]

if not is_sanitized
  names += [
    'project/manual',
    'project/rules',
  ]
endif
