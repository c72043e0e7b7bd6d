base:
  apiVersion: kubermatic.k8c.io/v1
  kind: Cluster
  metadata: { name: pier, labels: { project-id: coast } }
  spec:
    humanReadableName: Pier
    version: 1.34.2
    cloud: { dc: north, bringyourown: {} }
cases:
  - name: a new cluster gets its finalizers, flag, defaults and labels
    expect:
      {
        changes:
          {
            metadata:
              {
                finalizers:
                  [
                    kubermatic.k8c.io/cleanup-etcdbackupconfigs,
                    kubermatic.k8c.io/cleanup-kubermatic-constraints,
                  ],
                labels:
                  {
                    plimsoll.dev/version: 1.34.2,
                    plimsoll.dev/version-major: '1',
                    plimsoll.dev/version-major-minor: '1.34',
                    plimsoll.dev/version-major-minor-patch: 1.34.2,
                  },
              },
            spec:
              {
                features: { etcdLauncher: true },
                cloud: { providerName: bringyourown },
                clusterNetwork: { dnsDomain: cluster.local },
              },
          },
      }
  - name: a paused cluster is left alone
    new: { spec: { pause: true } }
    expect: { unchanged: true }
  - name: so is another worker's
    new: { metadata: { labels: { worker-name: laptop } } }
    expect: { unchanged: true }
  - name: but not when the pack is that worker's
    settings: { policies: { kubermatic: { params: { workerName: laptop } } } }
    new: { metadata: { labels: { worker-name: laptop } } }
    expect: { set: { /spec/features/etcdLauncher: true } }
  - name: a declined etcdLauncher stays declined
    new: { spec: { features: { etcdLauncher: false } } }
    expect: { set: { /spec/features/etcdLauncher: false } }
  - name: the flag follows the feature gate
    settings: { policies: { kubermatic: { params: { etcdLauncher: false } } } }
    expect: { absent: [/spec/features] }
  - name: a stored cluster gets no version labels
    old: {}
    expect: { absent: [/metadata/labels/plimsoll.dev~1version] }
  - name: unless the installation asks
    settings: { policies: { kubermatic: { params: { labelStoredClusters: true } } } }
    old: {}
    expect: { set: { /metadata/labels/plimsoll.dev~1version: 1.34.2 } }
  - name: labels go when the version has no three numbers to give
    old: { metadata: { labels: { plimsoll.dev/version-major: '1' } } }
    new: { spec: { version: 1.35-rc1 } }
    expect: { absent: [/metadata/labels/plimsoll.dev~1version-major] }
  - name: the default network, dual-stack and tunneled
    settings: { policies: { kubermatic: { params: { defaultNetwork: true } } } }
    new: { spec: { exposeStrategy: Tunneling, clusterNetwork: { ipFamily: IPv4+IPv6 } } }
    expect:
      {
        set:
          {
            /spec/clusterNetwork/pods/cidrBlocks: [172.25.0.0/16, 'fd01::/48'],
            /spec/clusterNetwork/services/cidrBlocks: [10.240.16.0/20, 'fd02::/108'],
            /spec/clusterNetwork/nodeCidrMaskSizeIPv4: 24,
            /spec/clusterNetwork/nodeCidrMaskSizeIPv6: 64,
            /spec/clusterNetwork/tunnelingAgentIP: 100.64.30.10,
          },
      }
  - name: default service ranges beside pod ranges of one's own
    settings: { policies: { kubermatic: { params: { defaultNetwork: true } } } }
    new: { spec: { clusterNetwork: { pods: { cidrBlocks: [10.8.0.0/16, 'fd08::/48'] } } } }
    expect:
      set:
        /spec/clusterNetwork/ipFamily: IPv4+IPv6
        /spec/clusterNetwork/services/cidrBlocks: [10.240.16.0/20, 'fd02::/108']
