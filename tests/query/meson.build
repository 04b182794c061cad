names += [
  'query/any_metric',
  'query/own_code',
  'query/transforms',
]
