base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
cases:
  - name: an upgrade of a degraded cluster
    state: &degraded { health: Degraded, version: '7.3.63', message: 'the database is unavailable' }
    old: {}
    new: &upgrade { spec: { version: '7.3.69' } }
    expect: { allowed: true, warns: ['degraded: "the database is unavailable"'] }
  - name: of a healthy one
    state: { health: Healthy }
    old: {}
    new: *upgrade
    expect: { allowed: true, warns: [] }
  - name: with a stale state
    state: { <<: *degraded, freshUntil: '2020-01-01T00:00:00Z' }
    old: {}
    new: *upgrade
    expect: { allowed: true, warns: [] }
  - name: with no state
    old: {}
    new: *upgrade
    expect: { allowed: true, warns: [] }
  - name: in a pull request
    knowsStatus: false
    old: {}
    new: *upgrade
    expect: { allowed: true, warns: [] }
  - name: another change to a degraded cluster
    state: *degraded
    old: {}
    new: { spec: { processCounts: { storage: 9 } } }
    expect: { allowed: true, warns: [] }
  - name: back to the running version
    state: *degraded
    old: { spec: { version: 7.3.69 }, status: { runningVersion: 7.3.63 } }
    new: { spec: { version: '7.3.63' } }
    expect: { allowed: true, warns: [] }
