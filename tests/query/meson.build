names += [
  'query/any_metric',
  'query/transforms',
]
