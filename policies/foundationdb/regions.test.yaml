base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
    dataCenter: east
    processGroupIDPrefix: east
    seedConnectionString: a:b@192.0.2.1:4501
cases:
  - name: each main is the other's satellite
    new:
      {
        spec:
          {
            databaseConfiguration:
              {
                usable_regions: 2,
                regions:
                  [
                    {
                      datacenters: [{ id: east }, { id: west, satellite: 1 }],
                      satellite_redundancy_mode: one_satellite_double,
                    },
                    { datacenters: [{ id: west, priority: -1 }, { id: east, satellite: 1 }] },
                  ],
              },
          },
      }
    expect: { allowed: true, warns: [] }
  - name: two usable regions of one
    new:
      { spec: { databaseConfiguration: { usable_regions: 2, regions: [{ datacenters: [{ id: east }] }] } } }
    expect: { denies: [usable-regions-exist] }
  - name: three regions
    new:
      {
        spec:
          {
            databaseConfiguration:
              {
                regions:
                  [
                    { datacenters: [{ id: east }] },
                    { datacenters: [{ id: west }] },
                    { datacenters: [{ id: north }] },
                  ],
              },
          },
      }
    expect: { denies: [at-most-two-regions] }
  - name: two mains in a region, one with no id
    new: { spec: { databaseConfiguration: { regions: [{ datacenters: [{ id: east }, {}] }] } } }
    expect: { denies: [region-has-one-main, data-center-has-an-id] }
  - name: a main that is its own satellite
    new:
      {
        spec:
          {
            databaseConfiguration: { regions: [{ datacenters: [{ id: east }, { id: east, satellite: 1 }] }] },
          },
      }
    expect: { denies: [data-centers-differ] }
  - name: one main for both regions
    new:
      {
        spec:
          {
            databaseConfiguration:
              { regions: [{ datacenters: [{ id: east }] }, { datacenters: [{ id: east }] }] },
          },
      }
    expect: { denies: [mains-differ] }
  - name: no main can lead
    new: { spec: { databaseConfiguration: { regions: [{ datacenters: [{ id: east, priority: -1 }] }] } } }
    expect: { denies: [a-main-can-lead] }
  - name: an unknown satellite mode, and no satellite
    new:
      {
        spec:
          {
            databaseConfiguration:
              { regions: [{ datacenters: [{ id: east }], satellite_redundancy_mode: double }] },
          },
      }
    expect: { denies: [satellite-mode-is-known, satellite-mode-has-satellites] }
  - name: in none of the regions
    new: { spec: { databaseConfiguration: { regions: [{ datacenters: [{ id: west }] }] } } }
    expect: { warns: [data-center-is-listed] }
  - name: three data halls
    new: { spec: { dataHall: a, databaseConfiguration: { redundancy_mode: three_data_hall } } }
    expect: { allowed: true, warns: [] }
  - name: with no hall and no prefix
    new: { spec: { processGroupIDPrefix: null, databaseConfiguration: { redundancy_mode: three_data_hall } } }
    expect: { warns: [data-hall-is-named, shared-database-has-a-prefix] }
