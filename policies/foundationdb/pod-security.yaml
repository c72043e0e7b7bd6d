# Each rule is off until its param is set, as are the operator's flags for the same limits.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-pod-security }
spec:
  description: Opt-in limits on what a pod template may ask for.
  extends: foundationdb

  validations:
    - name: no-host-namespaces
      description: With `forbidHostNamespaces`, pods keep out of the host's network, PID and IPC namespaces.
      when: params.forbidHostNamespaces
      forbidden: ['spec.processes.*.podTemplate.spec.{hostNetwork,hostPID,hostIPC}']

    - name: no-mounted-token
      description: With `forbidMountedToken`, each pod template switches off the service account's token.
      field: spec.processes.*.podTemplate?.spec.automountServiceAccountToken
      when: params.forbidMountedToken
      expression: '!self'
      message: is true unless it is written as false
      remedy: set it to false

    - name: service-account-is-allowed
      description: With `allowedServiceAccounts`, pods run as one of those.
      field: spec.processes.*.podTemplate.spec.{serviceAccountName,serviceAccount}
      when: self != '' && size(params.allowedServiceAccounts) > 0
      oneOf: ${params.allowedServiceAccounts}

    - name: volume-type-is-allowed
      description: With `allowedVolumeTypes`, volumes are of those kinds.
      field: spec.processes.*.podTemplate.spec.volumes[*]
      when: size(params.allowedVolumeTypes) > 0
      expression: self.all(source, source == 'name' || source in params.allowedVolumeTypes)
      message: the volume ${self.name} is of a kind that is not allowed
      remedy: use one of ${params.allowedVolumeTypes}

    - name: mount-is-allowed
      description: With `allowedVolumeMounts`, containers mount only those volumes.
      field: spec.processes.*.podTemplate.spec.{containers,initContainers}[*].volumeMounts[*].name
      when: size(params.allowedVolumeMounts) > 0
      oneOf: ${params.allowedVolumeMounts}
