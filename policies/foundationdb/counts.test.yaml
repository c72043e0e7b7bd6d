base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
cases:
  - name: the default counts for double
    settings:
      { policies: { foundationdb: { params: { defaultRoleCounts: true, defaultProcessCounts: true } } } }
    expect:
      {
        set:
          {
            /spec/processCounts: { storage: 3, log: 4, stateless: 9 },
            /spec/databaseConfiguration/proxies: 3,
            /spec/databaseConfiguration/remote_logs: -1,
          },
      }
  - name: for single
    settings: { policies: { foundationdb: { params: { defaultProcessCounts: true } } } }
    new: { spec: { databaseConfiguration: { redundancy_mode: single } } }
    expect: { set: { /spec/processCounts: { storage: 1, log: 3, stateless: 8 } } }
  - name: for three data halls
    settings: { policies: { foundationdb: { params: { defaultProcessCounts: true } } } }
    new: { spec: { databaseConfiguration: { redundancy_mode: three_data_hall } } }
    expect: { set: { /spec/processCounts: { storage: 5, log: 6, stateless: 10 } } }
  - name: with split proxies, one kind of which has its own pods
    settings: { policies: { foundationdb: { params: { defaultProcessCounts: true } } } }
    new: { spec: { processCounts: { grv_proxy: 2 }, databaseConfiguration: { commit_proxies: 4 } } }
    expect: { set: { /spec/processCounts/stateless: 10 } }
  - name: shared out among Kubernetes clusters
    settings: { policies: { foundationdb: { params: { defaultProcessCounts: true } } } }
    new:
      {
        spec:
          {
            seedConnectionString: 'a:b@192.0.2.1:4501',
            faultDomain: { key: foundationdb.org/kubernetes-cluster, zoneIndex: 1 },
          },
      }
    expect: { set: { /spec/processCounts: { storage: 1, log: 1, stateless: 3 } } }
  - name: none for a satellite
    settings: { policies: { foundationdb: { params: { defaultProcessCounts: true } } } }
    new:
      {
        spec:
          {
            seedConnectionString: 'a:b@192.0.2.1:4501',
            dataCenter: west,
            databaseConfiguration:
              { regions: [{ datacenters: [{ id: east }, { id: west, satellite: 1 }], satellite_logs: 3 }] },
          },
      }
    expect: { absent: [/spec/processCounts] }
  - name: valid roles and coordinators
    new:
      {
        spec:
          {
            coordinatorSelection: [{ processClass: log }],
            databaseConfiguration: { logs: 2, proxies: 2, remote_logs: -1 },
          },
      }
    expect: { allowed: true, warns: [] }
  - name: one proxy, and logs below -1
    new: { spec: { databaseConfiguration: { proxies: 1, remote_logs: -2 } } }
    expect: { denies: [proxies-can-be-shared-out, role-counts-are-valid] }
  - name: proxies beside split ones
    new: { spec: { databaseConfiguration: { proxies: 1, grv_proxies: 2 } } }
    expect: { warns: [proxies-are-counted-one-way] }
  - name: stateless coordinators
    new: { spec: { coordinatorSelection: [{ processClass: storage }, { processClass: stateless }] } }
    expect: { denies: [coordinators-are-stateful] }
  - name: too few pods to start
    new: { spec: { processCounts: { storage: 2, log: -1 } } }
    expect: { denies: ['2 pods can be coordinators, and a new database needs 3'] }
  - name: a running database with enough
    old:
      {
        status: &running { configured: true, runningVersion: 7.3.63, connectionString: 'a:b@192.0.2.1:4501' },
      }
    new: { spec: { processCounts: { storage: 2, log: 1 } } }
    expect: { allowed: true, warns: [] }
  - name: and with too few
    old: { status: *running }
    new: { spec: { processCounts: { storage: 1, log: -1 } } }
    expect: { warns: [enough-pods-for-coordinators, enough-storage-pods] }
  - name: a pull request cannot tell which it is
    knowsStatus: false
    old: {}
    new: { spec: { processCounts: { storage: 2, log: -1 } } }
    expect: { skips: [enough-pods-to-start, enough-pods-for-coordinators] }
  - name: all first coordinators in one zone
    new:
      {
        spec:
          {
            processGroupIDPrefix: a,
            processCounts: { storage: 3 },
            faultDomain: { key: foundationdb.org/kubernetes-cluster },
          },
      }
    expect: { warns: [first-coordinators-span-zones] }
  - name: a dot in the name
    new: { metadata: { name: cargo.prod } }
    expect: { denies: [name-has-no-dot] }
  - name: a name of 52 characters
    new: { metadata: { name: abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz } }
    expect: { denies: [host-names-fit] }
  - name: a name that starts with a digit
    new: { metadata: { name: 7seas } }
    expect: { warns: [service-name-is-safe] }
