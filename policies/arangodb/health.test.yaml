base:
  apiVersion: database.arangodb.com/v1
  kind: ArangoDeployment
  metadata: { name: charts, namespace: data }
  spec:
    image: arangodb/arangodb:3.11.8
cases:
  - name: an upgrade of a degraded cluster
    state: &degraded { health: Degraded, version: '3.11.8', message: 'not ready: PRMR-a' }
    old: {}
    new: &upgrade { spec: { image: 'arangodb:3.12.4' } }
    expect: { allowed: true, warns: ['degraded: "not ready: PRMR-a"'] }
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
    new: { spec: { image: 'mirror.example/arangodb:3.11.8' } }
    expect: { allowed: true, warns: [] }
  - name: back to the running version
    state: *degraded
    old: { spec: { image: 'arangodb:3.11.9' } }
    new: { spec: { image: 'arangodb:3.11.8' } }
    expect: { allowed: true, warns: [] }
