base:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: orders-storage
    namespace: data
    labels: &labels { foundationdb.org/fdb-cluster-name: orders, foundationdb.org/fdb-process-class: storage }
  spec:
    replicas: 5
    template: { metadata: { labels: *labels } }
cluster: &cluster { name: orders, labels: { plimsoll.dev/manage: 'true' } }
state:
  members: &members
    - name: storage-3
      details:
        pod: orders-storage-3
        claims: [{ uid: third }]
        safeToRemove: false
        waitingFor: the coordinators to move off it
    - name: storage-4
      details: { pod: orders-storage-4, claims: [{ uid: fourth }], safeToRemove: true }
cases:
  - name: dropping a pod that is safe
    old: {}
    new: { spec: { replicas: 4 } }
    expect: { allowed: true, warns: [] }
  - name: dropping one that is not
    old: {}
    new: { spec: { replicas: 3 } }
    expect: { denies: ['not yet safe to remove: storage-3 waits for the coordinators to move off it; try'] }
  - name: dropping one that the controller has not seen
    old: { spec: { replicas: 6 } }
    new: { spec: { replicas: 5 } }
    expect: { denies: [orders-storage-5 waits for the controller to see it] }
  - name: growing needs no state
    state: &stale { members: *members, freshUntil: '2020-01-01T00:00:00Z' }
    old: {}
    new: { spec: { replicas: 6 } }
    expect: { allowed: true, warns: [] }
  - name: a stale state
    state: *stale
    old: {}
    new: { spec: { replicas: 4 } }
    expect: { denies: [no fresh ClusterState] }
  - name: the state of an earlier cluster of the same name
    cluster: { <<: *cluster, uid: new }
    state: { members: *members, cluster: { uid: old } }
    old: {}
    new: { spec: { replicas: 4 } }
    expect: { denies: [no fresh ClusterState] }
  - name: moving the first ordinal
    old: {}
    new: { spec: { ordinals: { start: 1 } } }
    expect: { denies: [orders-storage-0 waits] }
  - name: a StatefulSet with the label only in its template
    old: { metadata: { labels: null } }
    new: { spec: { replicas: 3 } }
    expect: { denies: [pods-wait-for-exclusion] }
  - name: deleting the StatefulSet
    operation: DELETE
    expect: { denies: [pods-wait-for-exclusion] }
  - name: deleting one that has no pods
    operation: DELETE
    old: { spec: { replicas: 0 } }
    expect: { allowed: true }
  - name: deleting it with the cluster
    operation: DELETE
    cluster: { <<: *cluster, deletionTimestamp: '2030-01-01T00:00:00Z' }
    expect: { allowed: true }
  - name: deleting it after the cluster
    operation: DELETE
    cluster: { <<: *cluster, name: another }
    expect: { allowed: true }
  - name: deleting it with the namespace
    operation: DELETE
    objects:
      [
        {
          apiVersion: v1,
          kind: Namespace,
          metadata: { name: data, deletionTimestamp: '2030-01-01T00:00:00Z' },
        },
      ]
    expect: { allowed: true }
  - name: a cluster that has not opted in
    operation: DELETE
    cluster: { name: orders }
    expect: { allowed: true, warns: [] }
  - name: a namespace that the controller may not manage
    operation: DELETE
    state: { conditions: [{ type: Managed, reason: NamespaceNotManaged }] }
    expect: { allowed: true }
  - name: spec.skip lifts nothing
    operation: DELETE
    state: { conditions: [{ type: Managed, reason: Skipped }] }
    expect: { denies: [pods-wait-for-exclusion] }
  - name: a dry run that would be denied
    dryRun: true
    old: {}
    new: { spec: { replicas: 3 } }
    expect: { allowed: true, warns: ['outside a dry run this is denied for now: storage-3 waits'] }
  - name: a dry run that would not
    dryRun: true
    old: {}
    new: { spec: { replicas: 4 } }
    expect: { allowed: true, warns: [] }
  - name: the annotation
    old: {}
    new:
      {
        metadata: { annotations: &force { plimsoll.dev/allow-unsafe-removal: 'true' } },
        spec: { replicas: 3 },
      }
    expect: { allowed: true, warns: [allowed by plimsoll.dev/allow-unsafe-removal] }
  - name: a pull request
    knowsStatus: false
    old: {}
    new: { spec: { replicas: 3 } }
    expect: { allowed: true, skips: not checked }

  - name: removing the cluster's label
    old: {}
    new: { metadata: { labels: { foundationdb.org/fdb-cluster-name: null } } }
    expect: { denies: [labels-stay] }
  - name: changing the pods' class
    old: {}
    new: { spec: { template: { metadata: { labels: { foundationdb.org/fdb-process-class: log } } } } }
    expect: { denies: [labels-stay] }
  - name: removing it after opting out
    cluster: { name: orders }
    old: {}
    new: { metadata: { labels: null } }
    expect: { allowed: true }
  - name: claims that go with a scale-down
    new: { spec: &deleting { persistentVolumeClaimRetentionPolicy: { whenScaled: Delete } } }
    expect: { denies: [claims-are-retained] }
  - name: the same outside an opted-in cluster
    cluster: { name: orders }
    new: { spec: *deleting }
    expect: { allowed: true }
  - name: a retention policy that is already stored
    old: { spec: *deleting }
    new: { spec: { replicas: 6 } }
    expect: { allowed: true }

  - name: kubectl scale to a safe size
    resource: statefulsets.v1.apps/scale
    base: &scale
      apiVersion: autoscaling/v1
      kind: Scale
      metadata: { name: orders-storage, namespace: data }
      spec: { replicas: 5 }
      status: { selector: 'app=db,foundationdb.org/fdb-cluster-name=orders,tier=storage' }
    old: {}
    new: { spec: { replicas: 4 } }
    expect: { allowed: true }
  - name: kubectl scale to none, which leaves the field out
    resource: statefulsets.v1.apps/scale
    base: *scale
    old: { spec: { replicas: 1 } }
    new: { spec: { replicas: null } }
    expect: { denies: [orders-storage-0 waits] }
  - name: kubectl scale where the ordinals start at 1
    resource: statefulsets.v1.apps/scale
    base: *scale
    state: { members: *members, details: { firstOrdinals: { orders-storage: 1 } } }
    old: {}
    new: { spec: { replicas: 4 } }
    expect: { denies: [orders-storage-5 waits] }
  - name: kubectl scale with the annotation on the cluster
    resource: statefulsets.v1.apps/scale
    base: *scale
    cluster: { <<: *cluster, annotations: *force }
    old: {}
    new: { spec: { replicas: 1 } }
    expect: { allowed: true, warns: [unsafe-removal] }

  - name: deleting the claim of a safe member
    operation: DELETE
    base: &claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data-orders-storage-4, namespace: data, uid: fourth, labels: *labels }
    expect: { allowed: true }
  - name: deleting the claim that replaced it
    operation: DELETE
    base: *claim
    old: { metadata: { uid: successor } }
    expect: { denies: [claim-waits-for-exclusion] }
  - name: deleting a coordinator's claim
    operation: DELETE
    base: *claim
    old: { metadata: { name: data-orders-storage-3, uid: third } }
    expect: { denies: [storage-3 waits for the coordinators to move off it] }
  - name: taking the label off a claim
    base: *claim
    old: {}
    new: { metadata: { labels: null } }
    expect: { denies: [labels-stay] }
