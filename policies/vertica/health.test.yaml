base:
  apiVersion: vertica.com/v1
  kind: VerticaDB
  metadata: { name: manifest, namespace: data }
  spec:
    image: opentext/vertica-k8s:24.4.0-1
    licenseSecret: license
    communal: { path: /mnt/communal }
    subclusters: [{ name: main }]
cases:
  - name: an upgrade of a degraded cluster
    state: &degraded { health: Degraded, version: '24.4.0-1', message: 'down: manifest-main-1' }
    old: {}
    new: &upgrade { spec: { image: 'vertica:25.1.0-0' } }
    expect: { allowed: true, warns: ['degraded: "down: manifest-main-1"'] }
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
    new: { spec: { image: 'mirror.example/vertica:24.4.0-1' } }
    expect: { allowed: true, warns: [] }
  - name: back to the running version
    state: *degraded
    old:
      { metadata: { annotations: { vertica.com/version: v24.4.0-1 } }, spec: { image: 'vertica:25.1.0-0' } }
    new: { spec: { image: 'vertica:24.4.0-1-minimal' } }
    expect: { allowed: true, warns: [] }
