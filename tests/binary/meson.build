names += [
  'binary/disassembly',
  'binary/hazards',
  'binary/names',
  'binary/packaging',
  'binary/routines',
  'binary/stored',
]
