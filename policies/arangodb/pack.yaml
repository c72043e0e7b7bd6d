# What the pack's other files share: the kind, the params, and the fields that their rules read.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: arangodb }
spec:
  description: ArangoDeployments. Their CRD has no schema, and the operator silently reverts what it refuses.
  matchConstraints:
    resourceRules:
      - apiGroups: [database.arangodb.com]
        apiVersions: [v1]
        resources: [arangodeployments]
        operations: [CREATE, UPDATE]

  params:
    # Store the image arangodb/arangodb:latest where a Development deployment names none.
    defaultImage: false
    # Store the count of each group in use.
    defaultCounts: false
    # Store an 8Gi claim template where a group asks for no storage. It hides a size or a class that is added later.
    defaultVolumeClaims: false
    # Store the names of the JWT, CA and exporter Secrets, and that root gets no password Secret.
    defaultSecretNames: false
    # Store the certificates' lifetime, and that metrics are off.
    defaultExtras: false

  # Arguments such as --server.jwt-secret hold secrets.
  sensitive: ['spec.*.args[*]']

  # Some fields are here only for their type, since the operator cannot decode a deployment with a wrong one.
  fields:
    spec: &spec
      mode: string || Cluster
      environment: string || Development
      storageEngine: string || RocksDB
      image: string
      imagePullPolicy: string || IfNotPresent
      memberPropagationMode: string || always
      architecture: [string]
      imagePullSecrets: [string]
      disableIPv6: bool
      downtimeAllowed: bool
      allowUnsafeUpgrade: bool
      networkAttachedVolumes: bool
      timezone: string
      labels: &texts { '*': string }
      annotations: *texts
      database: { maintenance: bool }
      upgrade: { autoUpgrade: bool }
      auth: { jwtSecretName: string }
      tls: { caSecretName: string, altNames: [string], ttl: string || 2610h }
      rocksdb: { encryption: { keySecretName: string } }
      metrics: { enabled: bool, tls: bool, port: int, authentication: { jwtTokenSecretName: string } }
      license: { secretName: string }
      bootstrap: { passwordSecretNames: { '*': string } }
      externalAccess:
        type: string || Auto
        nodePort: int
        loadBalancerIP: string
        loadBalancerSourceRanges: [string]
        advertisedEndpoint: string
      sync: { enabled: bool }
      gateway: { enabled: bool }
      agents: &group
        count: int
        minCount: int = 1
        maxCount: int = 2147483647
        args: [string]
        serviceAccountName: string
        internalPort: int
        indexMethod: string
        upgradeMode: string
        storageClassName: string
        resources:
          requests: { storage: quantity, cpu: quantity, memory: quantity }
          limits: { '*': quantity }
        labels: *texts
        annotations: *texts
        nodeSelector: *texts
        envs: [{ name: string, value: string }]
        tolerations: [{ key: string, value: string, tolerationSeconds: int }]
        sidecars: [{ name: string }]
        priorityClassName: string
        terminationGracePeriodSeconds: int
        overrideDetectedTotalMemory: bool
        overrideDetectedNumberOfCores: bool
        volumeClaimTemplate:
          spec: { storageClassName: string, resources: { requests: { storage: quantity || 8Gi } } }
        volumes: [{ name: string }]
        volumeMounts: &mounts [{ name: string }]
        initContainers: { mode: string, containers: [{ name: string, volumeMounts: *mounts }] }
      single: *group
      dbservers: *group
      coordinators: *group
      gateways: *group
      syncmasters: { count: int }
      syncworkers: { count: int }
    status:
      accepted-spec: *spec
      current-image: { arangodb-version: string }

  functions:
    - name: isResourceName
      args: [text]
      expression: text.matches('^[-.0-9a-z]{1,253}$')
    - name: usesTemplate
      args: [group]
      expression: has(group.volumeClaimTemplate) || group.resources.requests.storage == ''
    # A private build may have a numbering of its own.
    - name: release
      args: [image]
      expression: "imageVersion(image) != null && imageVersion(image) >= version('3') ? imageVersion(image) : null"
    - name: restores
      args: [write, path]
      expression: >-
        valueAt(write.before, path) == null && valueAt(write.after, path) != null &&
        valueAt(write.after, path) == valueAt(write.accepted, path)

  variables:
    - name: groups
      expression: >-
        {'Cluster': ['agents', 'dbservers', 'coordinators'], 'ActiveFailover': ['agents', 'single'], 'Single': ['single']}
          [?object.spec.mode].orValue([]) + (object.spec.gateway.enabled ? ['gateways'] : [])
    - name: storageGroups
      expression: variables.groups.filter(group, group in ['single', 'agents', 'dbservers'])
    - name: defaultCounts
      expression: >-
        variables.groups.transformMapEntry(i, group, {group: group != 'single' ? 3 : object.spec.mode == 'Single' ? 1 : 2})
    - name: counts
      expression: variables.defaultCounts.transformMap(group, standard, object.spec[group].count.orIfEmpty(standard))
    - name: inProduction
      expression: object.spec.environment == 'Production'
    # The last spec that the operator took. It writes parts of it back, and does nothing else until that succeeds.
    - name: accepted
      expression: "knowsStatus ? valueAt(status, ['accepted-spec']) : null"
    - name: write
      expression: "{'before': oldObject, 'after': object, 'accepted': {'spec': variables.accepted}}"

  unless: restores(variables.write, path)
