base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
cases:
  - name: a candidate of the first supported version
    new: { spec: { version: 7.1.0-rc3 } }
    expect: { denies: [version-is-supported] }
  - name: other text around the version
    new: { spec: { version: v7.3.63-acme } }
    expect: { warns: ['write "7.3.63"'] }
  - name: up past a minor version
    old:
      {
        status: &running { configured: true, runningVersion: 7.3.63, connectionString: 'a:b@192.0.2.1:4501' },
      }
    new: { spec: { version: 8.0.0-rc2 } }
    expect: { allowed: true, warns: [] }
  - name: down within the minor version
    old: { status: *running }
    new: { spec: { version: 7.3.9 } }
    expect: { allowed: true, warns: [] }
  - name: down to an earlier one
    old: { status: *running }
    new: { spec: { version: 7.1.67 } }
    expect: { denies: [no-downgrade] }
  - name: from a release to its candidate
    old: { spec: { version: 7.4.0 }, status: { runningVersion: 7.4.0 } }
    new: { spec: { version: 7.4.0-rc10 } }
    expect: { denies: [no-downgrade] }
  - name: candidates are ordered by number
    old: { spec: { version: 7.4.0-rc9 }, status: { runningVersion: 7.4.0-rc9 } }
    new: { spec: { version: 7.4.0-rc10 } }
    expect: { allowed: true, warns: [] }
  - name: back to the running version
    old: { spec: { version: 7.4.5 }, status: *running }
    new: { spec: { version: 7.3.63 } }
    expect: { allowed: true, warns: [] }
  - name: a forced downgrade
    old: { status: *running }
    new: { spec: { version: 7.1.67, ignoreUpgradabilityChecks: true } }
    expect: { warns: [unchecked-downgrade] }
  - name: an upgrade before anything runs
    old: {}
    new: { spec: { version: 7.4.5 } }
    expect: { allowed: true, warns: [] }
  - name: a second change under way
    old: { spec: { version: 7.4.5 }, status: *running }
    new: { spec: { version: 7.4.6 } }
    expect: { warns: [one-change-at-a-time] }
  - name: a downgrade in a pull request is judged by the old spec
    knowsStatus: false
    old: {}
    new: { spec: { version: 7.1.67 } }
    expect: { denies: [no-downgrade], skips: [one-change-at-a-time] }
