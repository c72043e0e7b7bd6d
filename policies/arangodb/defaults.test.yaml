base:
  apiVersion: database.arangodb.com/v1
  kind: ArangoDeployment
  metadata: { name: charts, namespace: data }
  spec:
    image: arangodb/arangodb:3.11.8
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
                    plimsoll.dev/version: 3.11.8,
                    plimsoll.dev/version-major: '3',
                    plimsoll.dev/version-major-minor: '3.11',
                    plimsoll.dev/version-major-minor-patch: 3.11.8,
                  },
              },
            spec:
              {
                mode: Cluster,
                environment: Development,
                storageEngine: RocksDB,
                imagePullPolicy: IfNotPresent,
              },
          },
      }
  - name: a complete spec with no version
    new:
      {
        spec:
          {
            image: 'arangodb:latest',
            mode: Single,
            environment: Development,
            storageEngine: RocksDB,
            imagePullPolicy: Always,
          },
      }
    expect: { unchanged: true }
  - name: the opt-in defaults
    settings:
      {
        policies:
          {
            arangodb:
              {
                params:
                  {
                    defaultImage: true,
                    defaultCounts: true,
                    defaultVolumeClaims: true,
                    defaultSecretNames: true,
                    defaultExtras: true,
                  },
              },
          },
      }
    new:
      { spec: { image: null, mode: ActiveFailover, agents: { resources: { requests: { storage: 1Gi } } } } }
    expect:
      {
        set:
          {
            /spec/image: 'arangodb/arangodb:latest',
            /spec/single/count: 2,
            /spec/single/volumeClaimTemplate/spec/resources/requests/storage: 8Gi,
            /spec/tls: { caSecretName: charts-ca, ttl: 2610h },
          },
        absent: [/spec/agents/volumeClaimTemplate, /spec/dbservers],
      }
  - name: values of the wrong type
    new: { spec: { dbservers: { count: '3', args: --log.level=info }, tls: [] } }
    expect:
      {
        denies:
          ['spec.dbservers.count: is a string', 'spec.dbservers.args: is a string', 'spec.tls: is a list'],
      }
