base:
  apiVersion: database.arangodb.com/v1
  kind: ArangoDeployment
  metadata: { name: charts, namespace: data }
  spec:
    image: arangodb/arangodb:3.11.8
cases:
  - name: to the next minor version
    old: { status: &started { current-image: { arangodb-version: 3.11.8 } } }
    new: { spec: { image: 'arangodb:3.12.4.3' } }
    expect: { allowed: true, warns: [] }
  - name: down within one
    old: { status: *started }
    new: { spec: { image: 'arangodb:3.11.1' } }
    expect: { allowed: true, warns: [] }
  - name: down to an earlier one
    old: { status: *started }
    new: { spec: { image: 'arangodb:3.10.9' } }
    expect: { denies: [follows-the-upgrade-path] }
  - name: to 4 too early
    old: { status: *started }
    new: { spec: { image: 'arangodb:4.0.0' } }
    expect: { denies: [follows-the-upgrade-path] }
  - name: from 3.12 to 4, before anything has run
    old: { spec: { image: 'arangodb:3.12.1' } }
    new: { spec: { image: 'arangodb:4.0.0' } }
    expect: { allowed: true, warns: [] }
  - name: a jump before anything has run
    old: {}
    new: { spec: { image: 'arangodb:3.9.1' } }
    expect: { warns: [early-jump] }
  - name: a jump in a pull request
    knowsStatus: false
    old: {}
    new: { spec: { image: 'arangodb:3.9.1' } }
    expect: { denies: [follows-the-upgrade-path] }
  - name: Enterprise stays
    old: { spec: { image: 'arangodb/enterprise:3.11.1' } }
    new: { spec: { image: 'example.com/enterprise-preview:3.11.2' } }
    expect: { allowed: true, warns: [] }
  - name: Enterprise goes
    old: { spec: { image: 'arangodb/enterprise:3.11.1' } }
    new: { spec: { image: 'enterprise/arangodb:3.11.2' } }
    expect: { warns: [stays-enterprise] }
  - name: the image and a count are removed
    old: { spec: { dbservers: { count: 6 } } }
    new: { spec: { image: null, dbservers: null } }
    expect: { warns: [image-is-kept, count-is-kept] }
  - name: another class and less storage
    old: {}
    new:
      {
        spec:
          {
            dbservers:
              {
                volumeClaimTemplate:
                  { spec: { storageClassName: fast, resources: { requests: { storage: 4Gi } } } },
              },
          },
      }
    expect: { warns: [storage-class-is-kept, storage-only-grows] }
