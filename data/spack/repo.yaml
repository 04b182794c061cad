repo:
  namespace: vprof
