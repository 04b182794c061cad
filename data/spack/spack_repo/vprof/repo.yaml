repo:
  namespace: vprof
  api: v2.0
