base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
cases:
  - name: valid settings
    new:
      {
        spec:
          {
            imageType: split,
            routing: { podIPFamily: 6 },
            automationOptions: { databaseInteractionMode: fdbcli },
            partialConnectionString: { databaseName: cargo_1, generationID: Abc1 },
            processes:
              {
                general:
                  {
                    customParameters: [knob_a=1],
                    podTemplate:
                      {
                        spec:
                          {
                            initContainers: [{ name: foundationdb-kubernetes-init, image: fdb/sidecar }],
                            containers:
                              [
                                { name: foundationdb, image: fdb/server },
                                { name: exporter, image: 'exporter:1' },
                              ],
                          },
                      },
                  },
                log: { customParameters: [knob_a=2] },
              },
          },
      }
    expect: { allowed: true, warns: [] }
  - name: a class that does not exist
    new: { spec: { processes: { logs: {} } } }
    expect: { warns: [class-is-known] }
  - name: faulty parameters
    new:
      {
        spec: { processes: { log: { customParameters: [knob_a, 'knob_b=1', ' knob_b =2', datadir=/data] } } },
      }
    expect: { denies: [parameter-has-a-value, parameter-is-given-once, parameter-is-not-reserved] }
  - name: doubtful parameters
    new: { spec: { processes: { log: { customParameters: [restart_delay=1, knob_a=b=c] } } } }
    expect: { warns: [parameter-is-not-reserved-in-disguise, parameter-value-is-whole] }
  - name: tags on the operator's containers
    new:
      {
        spec:
          {
            imageType: split,
            processes:
              {
                general:
                  {
                    podTemplate:
                      {
                        spec:
                          {
                            initContainers: [{ name: foundationdb-kubernetes-init, image: 'fdb/sidecar:1' }],
                            containers: [{ name: foundationdb, image: 'example.com:5000/fdb' }],
                          },
                      },
                  },
              },
          },
      }
    expect: { denies: [/image-has-no-tag, init-image-has-no-tag] }
  - name: unknown choices
    new: { spec: { routing: { podIPFamily: 5 }, automationOptions: { databaseInteractionMode: rest } } }
    expect: { denies: [ip-family-is-known, interaction-mode-is-known] }
  - name: a seed after a comment
    new:
      {
        spec:
          {
            processGroupIDPrefix: a,
            seedConnectionString: "# from the first cluster\ncargo:abc@192.0.2.1:4501",
          },
      }
    expect: { allowed: true, warns: [] }
  - name: an address for a seed
    new: { spec: { seedConnectionString: '192.0.2.1:4501' } }
    expect: { denies: [seed-is-a-connection-string] }
  - name: dashes in the connection string
    new: { spec: { partialConnectionString: { databaseName: cargo-1, generationID: a_b } } }
    expect: { denies: [database-name-is-valid, generation-id-is-valid] }
  - name: a value after another separator is not quoted
    new: { spec: { processes: { general: { customParameters: ['tls_password: open-sesame'] } } } }
    expect: { denies: ['"tls_password" has no value'] }
  - name: nor is one that holds the only "="
    new: { spec: { processes: { general: { customParameters: ['tls_password c2VzYW1lIQ=='] } } } }
    expect: { warns: ['the value of "tls_password" will'] }
