base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
cases:
  - name: the defaults and the labels
    expect:
      {
        changes:
          {
            metadata:
              {
                labels:
                  {
                    plimsoll.dev/version: 7.3.63,
                    plimsoll.dev/version-major: '7',
                    plimsoll.dev/version-major-minor: '7.3',
                    plimsoll.dev/version-major-minor-patch: 7.3.63,
                    plimsoll.dev/redundancy-mode: double,
                  },
              },
            spec:
              {
                databaseConfiguration: { redundancy_mode: double, storage_engine: ssd-2, usable_regions: 1 },
                faultDomain: { key: kubernetes.io/hostname },
                routing: { publicIPSource: pod, dnsDomain: cluster.local },
                automationOptions:
                  {
                    replacements:
                      { enabled: true, failureDetectionTimeSeconds: 7200, taintReplacementTimeSeconds: 1800 },
                  },
              },
          },
      }
  - name: written zero values stay
    new: { spec: { automationOptions: { replacements: { enabled: false, failureDetectionTimeSeconds: 0 } } } }
    expect:
      {
        set:
          {
            /spec/automationOptions/replacements/enabled: false,
            /spec/automationOptions/replacements/failureDetectionTimeSeconds: 0,
          },
      }
  - name: no spec is made up
    new: { metadata: { labels: { plimsoll.dev/redundancy-mode: double } }, spec: null }
    expect: { denies: [version-is-supported], unchanged: true }
  - name: the opt-in defaults
    settings:
      {
        policies:
          {
            foundationdb:
              { params: { pinReleaseDefaults: true, defaultVolumeClaim: true, defaultIdentity: true } },
          },
      }
    new: { spec: { labels: { matchLabels: { app: cargo } } } }
    expect:
      {
        set:
          {
            /spec/routing/useDNSInClusterFile: true,
            /spec/processes/general/volumeClaimTemplate/spec/resources/requests/storage: 128G,
            /spec/logGroup: cargo,
            /spec/lockOptions/disableLocks: true,
            /spec/labels:
              { matchLabels: { app: cargo }, resourceLabels: { foundationdb.org/fdb-cluster-name: cargo } },
          },
      }
  - name: a count written as text
    new: { spec: { processCounts: { storage: '3' } } }
    expect: { denies: ['spec.processCounts.storage: is a string'] }
