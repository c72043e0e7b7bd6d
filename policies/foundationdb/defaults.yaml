# These are constants that the operator assumes anyway, so storing them changes no pod.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-defaults }
spec:
  description: Defaults and derived labels.
  extends: foundationdb

  mutations:
    - name: database-defaults
      description: Stores the default redundancy, storage engine and number of regions.
      field: spec?
      defaults:
        databaseConfiguration: { redundancy_mode: double, storage_engine: ssd-2, usable_regions: 1 }

    - name: placement-defaults
      description: Stores the default fault domain and routing.
      field: spec?
      defaults:
        faultDomain: { key: kubernetes.io/hostname }
        routing: { publicIPSource: pod, dnsDomain: cluster.local }

    - name: replacement-defaults
      description: Stores that failed processes are replaced, and after how long.
      field: spec?
      defaults:
        automationOptions:
          replacements:
            { enabled: true, failureDetectionTimeSeconds: 7200, taintReplacementTimeSeconds: 1800 }

    - name: version-labels
      description: Labels the cluster with its version.
      versionLabels: { prefix: plimsoll.dev/version, version: variables.release, text: object.spec.version }

    - name: redundancy-label
      description: Labels the cluster with its redundancy mode.
      labels: { plimsoll.dev/redundancy-mode: '${variables.db.redundancy_mode}' }

    - name: release-defaults
      description: With `pinReleaseDefaults`, stores that DNS names and localities are used.
      field: spec?
      when: params.pinReleaseDefaults
      defaults:
        routing: { useDNSInClusterFile: true }
        automationOptions: { useLocalitiesForExclusion: true }

    - name: volume-claim
      description: With `defaultVolumeClaim`, stores the general volume claim.
      field: spec?
      when: params.defaultVolumeClaim
      defaults:
        processes:
          general:
            volumeClaimTemplate:
              spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 128G } } }

    - name: log-group-and-locks
      description: With `defaultIdentity`, stores the log group, and whether the operator takes locks.
      field: spec?
      when: params.defaultIdentity && object.metadata.name != ''
      defaults:
        logGroup: ${object.metadata.name}
        lockOptions:
          disableLocks: >-
            ${self.faultDomain.zoneCount <= 1 && size(variables.db.regions) <= 1 &&
              variables.db.redundancy_mode != 'three_data_hall'}

    - name: label-selectors
      description: With `defaultIdentity`, stores the labels that mark the cluster's resources.
      field: spec?.labels.{matchLabels,resourceLabels}
      when: params.defaultIdentity && object.metadata.name != '' && !(key in parent)
      defaults: { foundationdb.org/fdb-cluster-name: '${object.metadata.name}' }
