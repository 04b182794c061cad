names += [
  'binary/disassembly',
  'binary/hazards',
  'binary/loops',
  'binary/names',
  'binary/packaging',
  'binary/routines',
  'binary/stored',
]
