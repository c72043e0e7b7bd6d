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
  - name: two subclusters behind one Service
    old: {}
    new:
      {
        spec:
          {
            subclusters:
              [
                { name: main, type: primary, serviceType: NodePort, clientNodePort: 30001 },
                {
                  name: main_b,
                  type: secondary,
                  serviceName: main,
                  serviceType: NodePort,
                  clientNodePort: 30001,
                  annotations: { vertica.com/statefulset-name-override: other },
                },
              ],
          },
      }
    expect: { allowed: true, warns: [] }
  - name: only a secondary
    new: { spec: { subclusters: [{ name: main, type: secondary }] } }
    expect: { denies: [has-a-primary, enough-hosts-for-k-safety] }
  - name: a type in another case
    new: { spec: { subclusters: [{ name: main }, { name: b, type: Secondary }] } }
    expect: { denies: [type-is-known] }
  - name: an older operator's type
    old: {}
    new: { spec: { subclusters: [{ name: main }, { name: b, type: sandboxprimary }] } }
    expect: { warns: [type-is-current] }
  - name: v1beta1 counts secondaries
    new:
      {
        apiVersion: vertica.com/v1beta1,
        spec:
          {
            image: 'vertica:23.3',
            subclusters: [{ name: main, size: 1 }, { name: b, size: 2, isPrimary: false }],
          },
      }
    expect: { allowed: true, warns: [] }
  - name: one host without K-safety
    new:
      {
        metadata: { annotations: { vertica.com/k-safety: '0' } },
        spec: { subclusters: [{ name: main, size: 1 }] },
      }
    expect: { allowed: true, warns: [] }
  - name: four, in v1beta1
    new: { apiVersion: vertica.com/v1beta1, spec: { kSafety: '0', subclusters: [{ name: main, size: 4 }] } }
    expect: { denies: [few-hosts-without-k-safety] }
  - name: a capital in a name
    new: { spec: { subclusters: [{ name: Main, serviceName: main }] } }
    expect: { denies: [name-makes-a-statefulset] }
  - name: names that differ only in a dash
    new: { spec: { subclusters: [{ name: a_b }, { name: a-b }] } }
    expect: { denies: [names-differ] }
  - name: one StatefulSet for two
    new:
      {
        spec:
          {
            subclusters:
              [{ name: a }, { name: b, annotations: { vertica.com/statefulset-name-override: manifest-a } }],
          },
      }
    expect: { denies: [statefulsets-differ] }
  - name: an underscore in a service name
    new: { spec: { subclusters: [{ name: main, serviceName: a_b }] } }
    expect: { denies: [service-name-is-valid] }
  - name: one Service described in two ways
    new: { spec: { subclusters: [{ name: a }, { name: b, serviceName: a, externalIPs: [192.0.2.1] }] } }
    expect: { denies: ['spec.subclusters[1].externalIPs'] }
  - name: an unknown service type, with a port
    new: { spec: { subclusters: [{ name: main, serviceType: Ingress, clientNodePort: 30001 }] } }
    expect: { denies: [service-type-is-known, node-port-has-a-use] }
  - name: a low port, under v1beta1's name for it
    new:
      {
        apiVersion: vertica.com/v1beta1,
        spec: { subclusters: [{ name: main, serviceType: NodePort, nodePort: 5433 }] },
      }
    expect: { denies: ['spec.subclusters[0].nodePort: 5433 is below 30000'] }
  - name: a new subcluster that is shut down
    old:
      {
        status:
          &initialized {
            conditions: [{ type: DBInitialized, status: 'True' }],
            subclusters: [{ name: main }],
          },
      }
    new: { spec: { subclusters: [{ name: main }, { name: b, shutdown: true }] } }
    expect: { denies: [subcluster-starts-before-it-stops] }
