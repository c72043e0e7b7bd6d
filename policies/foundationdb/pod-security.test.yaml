base:
  apiVersion: apps.foundationdb.org/v1beta2
  kind: FoundationDBCluster
  metadata: { name: cargo, namespace: data }
  spec:
    version: 7.3.63
cases:
  - name: anything goes by default
    new:
      &privileged {
        spec:
          {
            processes:
              {
                general:
                  {
                    podTemplate:
                      {
                        spec:
                          {
                            hostPID: true,
                            serviceAccount: admin,
                            volumes: [{ name: root, hostPath: { path: / } }],
                            containers: [{ name: shell, volumeMounts: [{ name: root }] }],
                          },
                      },
                  },
              },
          },
      }
    expect: { allowed: true, warns: [] }
  - name: but not with the limits on
    settings:
      &limits {
        policies:
          {
            foundationdb:
              {
                params:
                  {
                    forbidHostNamespaces: true,
                    forbidMountedToken: true,
                    allowedServiceAccounts: [fdb],
                    allowedVolumeTypes: [secret],
                    allowedVolumeMounts: [certs],
                  },
              },
          },
      }
    new: *privileged
    expect:
      {
        denies:
          [
            no-host-namespaces,
            no-mounted-token,
            service-account-is-allowed,
            volume-type-is-allowed,
            mount-is-allowed,
          ],
      }
  - name: within the limits
    settings: *limits
    new:
      {
        spec:
          {
            processes:
              {
                general:
                  {
                    podTemplate:
                      {
                        spec:
                          {
                            automountServiceAccountToken: false,
                            serviceAccountName: fdb,
                            volumes: [{ name: certs, secret: {} }],
                            containers: [{ name: foundationdb, volumeMounts: [{ name: certs }] }],
                          },
                      },
                  },
              },
          },
      }
    expect: { allowed: true, warns: [] }
