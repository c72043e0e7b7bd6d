# What the database should be. The pods come from the StatefulSets beside this file, and no operator runs.
apiVersion: apps.foundationdb.org/v1beta2
kind: FoundationDBCluster
metadata:
  name: orders
  namespace: data
  labels:
    # With `plimsoll controller --manage-namespace data`, this lets the controller change the database.
    plimsoll.dev/manage: 'true'
spec:
  version: 7.3.63
  databaseConfiguration:
    redundancy_mode: double
    storage_engine: ssd-2
  # Each is the `replicas` of that class's StatefulSet.
  processCounts:
    storage: 5
    log: 4
    stateless: 3
  # Only for the first start. Make up an id of your own. From then on the ConfigMap orders-config has the string.
  seedConnectionString: orders:q7Lm2xVd@orders-log-0.orders.data.svc.cluster.local:4501,orders-log-1.orders.data.svc.cluster.local:4501,orders-log-2.orders.data.svc.cluster.local:4501
