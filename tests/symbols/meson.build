names += [
  'symbols/hazards',
  'symbols/names',
  'symbols/packaging',
  'symbols/stored',
]
