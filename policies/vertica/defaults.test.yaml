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
  - name: the labels
    expect:
      {
        changes:
          {
            metadata:
              {
                labels:
                  {
                    plimsoll.dev/version: 24.4.0-1,
                    plimsoll.dev/version-major: '24',
                    plimsoll.dev/version-major-minor: '24.4',
                    plimsoll.dev/version-major-minor-patch: 24.4.0,
                  },
              },
          },
      }
  - name: a registry's port is no tag
    new: { spec: { image: 'example.com:5000/vertica' } }
    expect: { unchanged: true }
  - name: an S3 path
    new: { spec: { communal: { path: 's3://bucket' } } }
    expect: { set: { /spec/communal: { path: 's3://bucket', region: us-east-1 } } }
  - name: a Google path
    new: { spec: { communal: { path: 'gs://bucket' } } }
    expect:
      { set: { /spec/communal/region: US-EAST1, /spec/communal/endpoint: 'https://storage.googleapis.com' } }
  - name: the opt-in defaults
    settings:
      {
        policies:
          {
            vertica: { params: { defaultServiceNames: true, defaultSandboxImages: true, defaultTls: true } },
          },
      }
    new:
      {
        spec:
          {
            interNodeTLS: {},
            subclusters: [{ name: main }, { name: ad_hoc, type: secondary }],
            sandboxes: [{ name: play, subclusters: [{ name: ad_hoc, type: primary }] }],
          },
      }
    expect:
      {
        set:
          {
            /spec/subclusters/1/serviceName: ad-hoc,
            /spec/sandboxes/0/image: 'opentext/vertica-k8s:24.4.0-1',
            /spec/interNodeTLS: { enabled: true, mode: VERIFY_CA },
          },
      }
  - name: values of the wrong type
    new: { spec: { subclusters: [{ name: main, size: '3' }, null], local: [] } }
    expect:
      {
        denies:
          ['spec.subclusters[0].size: is a string', 'spec.subclusters[1]: is null', 'spec.local: is a list'],
      }
  - name: a stored name that makes no Service is not written out, which would be a new fault
    settings: { policies: { vertica: { params: { defaultServiceNames: true } } } }
    old: { spec: { subclusters: [{ name: a.b }] } }
    expect: { warns: [service-name-is-valid], absent: [/spec/subclusters/0/serviceName] }
