names += [
  'symbols/disassembly',
  'symbols/hazards',
  'symbols/names',
  'symbols/packaging',
  'symbols/routines',
  'symbols/stored',
]
