apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: hive-labels }
spec:
  description: Derived labels and opt-in defaults, for deployments that Hive is reconciling.
  extends: hive
  matchConditions:
    - name: not-deleting
      expression: '!has(object.metadata.deletionTimestamp)'
    - name: not-paused
      expression: "!isTrue(object.metadata.annotations['hive.openshift.io/reconcile-pause'])"
  variables:
    - name: platform
      expression: "size(variables.platforms) == 1 ? variables.platforms[0] : ''"

  mutations:
    - name: version-labels
      description: Derives the major, minor and patch labels from `hive.openshift.io/version`.
      field: metadata.labels[hive.openshift.io/version]?
      versionLabels: { prefix: hive.openshift.io/version, version: version(self) }

    - name: platform-label
      description: Labels the deployment with its platform.
      when: variables.platform != ''
      labels:
        hive.openshift.io/cluster-platform: >-
          ${{'agentBareMetal': 'agent-baremetal', 'none': 'none-platform'}[?variables.platform].orValue(variables.platform)}

    - name: region-label
      description: Labels a deployment in a public cloud with its region.
      field: spec.platform.{aws,azure,gcp,ibmcloud}.region
      when: key == variables.platform && self != '' && !format.labelValue().validate(self).hasValue()
      labels: { hive.openshift.io/cluster-region: '${self}' }

    - name: unknown-region-label
      description: Labels the region of OpenStack and vSphere as unknown, as Hive does.
      when: variables.platform in ['openstack', 'vsphere']
      labels: { hive.openshift.io/cluster-region: unknown }

    - name: deprovision-finalizer
      description: With `deprovisionFinalizer`, adds Hive's finalizer to a new deployment.
      operations: [CREATE]
      when: params.deprovisionFinalizer
      finalizers: [hive.openshift.io/deprovision]

    - name: implied-state
      description: With `impliedValues`, stores that a new deployment is running and not yet installed.
      operations: [CREATE]
      when: params.impliedValues
      defaults: { spec: { installed: false, powerState: Running } }

    - name: implied-azure-cloud
      description: With `impliedValues`, stores that Azure means its public cloud.
      operations: [CREATE]
      field: spec.platform.azure?
      when: params.impliedValues
      defaults: { cloudName: AzurePublicCloud }
