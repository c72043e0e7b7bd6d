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
  - name: a revive with its certificates
    new:
      {
        spec:
          {
            initPolicy: Revive,
            httpsNMATLS: { mode: Try_Verify, secret: https },
            interNodeTLS: { mode: verify_ca },
          },
      }
    expect: { allowed: true, warns: [] }
  - name: and without
    new: { spec: { initPolicy: Revive, clientServerTLS: {} } }
    expect: { denies: [revive-brings-its-certificates] }
  - name: modes that cannot be used
    new: { spec: { httpsNMATLS: { mode: strict }, interNodeTLS: { mode: VERIFY_FULL } } }
    expect: { denies: [tls-mode-is-known, inter-node-mode-is-supported] }
  - name: a block that is off is not judged
    new: { spec: { httpsNMATLS: { enabled: false, mode: strict } } }
    expect: { allowed: true, warns: [] }
  - name: with admintools
    new: { metadata: { annotations: { vertica.com/vcluster-ops: 'false' } }, spec: { httpsNMATLS: {} } }
    expect: { denies: [tls-needs-vclusterops] }
  - name: an enabled block is edited
    old: { spec: { httpsNMATLS: { enabled: true } } }
    new: { spec: { httpsNMATLS: { secret: next } } }
    expect: { allowed: true, warns: [] }
  - name: an enabled block is removed
    old: { spec: { httpsNMATLS: { enabled: true } } }
    new: { spec: { httpsNMATLS: null } }
    expect: { denies: [tls-stays-on] }
