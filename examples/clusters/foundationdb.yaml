apiVersion: apps.foundationdb.org/v1beta2
kind: FoundationDBCluster
metadata:
  name: ballast
  namespace: default
spec:
  version: 7.3.63
  processCounts: { storage: 5 }
