repo:
  namespace: wherry
  api: v2.0
