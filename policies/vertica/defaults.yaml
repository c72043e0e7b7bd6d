apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: vertica-defaults }
spec:
  description: Defaults and derived labels.
  extends: vertica

  mutations:
    - name: s3-defaults
      description: Stores the default region of an S3 path.
      when: variables.onS3
      defaults: { spec: { communal: { region: us-east-1 } } }

    - name: google-defaults
      description: Stores the default region and endpoint of a Google Cloud Storage path.
      when: variables.onGoogle
      defaults: { spec: { communal: { region: US-EAST1, endpoint: 'https://storage.googleapis.com' } } }

    - name: version-labels
      description: Labels the database with the version in its image's tag.
      versionLabels:
        prefix: plimsoll.dev/version
        version: imageVersion(object.spec.image)
        text: imageTag(object.spec.image)

    - name: service-names
      description: With `defaultServiceNames`, names each subcluster's Service after it.
      field: spec.subclusters[*]
      when: params.defaultServiceNames && isServiceName(variables.prefix + slug(self))
      defaults: { serviceName: '${slug(self)}' }

    - name: sandbox-images
      description: With `defaultSandboxImages`, gives each sandbox the database's image.
      field: spec.sandboxes[*]
      when: params.defaultSandboxImages && object.spec.image != ''
      defaults: { image: '${object.spec.image}' }

    - name: tls-defaults
      description: With `defaultTls`, stores the switch and the mode of each TLS block that is there.
      field: spec.{httpsNMATLS,clientServerTLS,interNodeTLS}?
      when: params.defaultTls
      defaults:
        mode: "${key == 'interNodeTLS' ? 'VERIFY_CA' : 'TRY_VERIFY'}"
        enabled: >-
          ${variables.isInitialized ? flag(object, 'enable-tls-auth', false)
                                    : !flag(object, 'default-tls-enabled-is-false', false)}
