apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: arangodb-defaults }
spec:
  description: Defaults and derived labels.
  extends: arangodb

  mutations:
    - name: deployment-defaults
      description: Stores the constants that the operator applies anyway.
      defaults:
        spec:
          { mode: Cluster, environment: Development, storageEngine: RocksDB, imagePullPolicy: IfNotPresent }

    - name: version-labels
      description: Labels the deployment with the version in its image's tag.
      versionLabels:
        prefix: plimsoll.dev/version
        version: imageVersion(object.spec.image)
        text: imageTag(object.spec.image)

    - name: development-image
      description: With `defaultImage`, stores the image that Development falls back on.
      when: params.defaultImage && object.spec.environment == 'Development'
      defaults: { spec: { image: 'arangodb/arangodb:latest' } }

    - name: group-counts
      description: With `defaultCounts`, stores the count of each group in use.
      field: spec.${variables.groups}
      when: params.defaultCounts
      defaults: { count: '${variables.defaultCounts[key]}' }

    - name: volume-claims
      description: With `defaultVolumeClaims`, stores a claim template where a group asks for no storage.
      field: spec.${variables.storageGroups}
      when: params.defaultVolumeClaims && usesTemplate(self) && !has(self.volumeClaimTemplate)
      defaults:
        volumeClaimTemplate:
          spec:
            {
              accessModes: [ReadWriteOnce],
              volumeMode: Filesystem,
              resources: { requests: { storage: 8Gi } },
            }

    - name: secret-names
      description: With `defaultSecretNames`, names the Secrets after the deployment.
      when: params.defaultSecretNames && object.metadata.name != ''
      defaults:
        spec:
          auth: { jwtSecretName: '${object.metadata.name}-jwt' }
          tls: { caSecretName: '${object.metadata.name}-ca' }
          metrics: { authentication: { jwtTokenSecretName: '${object.metadata.name}-exporter-jwt-token' } }
          bootstrap: { passwordSecretNames: { root: None } }

    - name: lifetime-and-metrics
      description: With `defaultExtras`, stores the certificates' lifetime, and that metrics are off.
      when: params.defaultExtras
      defaults: { spec: { tls: { ttl: 2610h }, metrics: { enabled: false } } }
