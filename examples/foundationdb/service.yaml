# Gives each pod the DNS name <pod>.orders.data.svc.cluster.local, by which coordinators are known.
apiVersion: v1
kind: Service
metadata:
  name: orders
  namespace: data
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    foundationdb.org/fdb-cluster-name: orders
