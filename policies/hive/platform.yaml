apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: hive-platform }
spec:
  description: What each platform needs.
  extends: hive
  matchConditions:
    - name: platform-is-new
      expression: request.operation == 'CREATE' || variables.convertsVSphere

  validations:
    - name: one-platform
      description: A deployment has exactly one platform.
      field: spec.platform
      exactlyOneOf: ${variables.knownPlatforms}

    - name: platform-is-complete
      description: The platform has its region, its credentials and its endpoint.
      required:
        - spec.platform.{aws,azure,gcp,ibmcloud}?.region
        - spec.platform.{azure,gcp,ibmcloud,nutanix,openstack,vsphere}?.credentialsSecretRef.name
        - spec.platform.openstack?.cloud
        - spec.platform.openstack.certificatesSecretRef?.name
        - spec.platform.vsphere?.certificatesSecretRef.name
        - spec.platform.nutanix?.prismCentral.address

    - name: aws-has-one-identity
      description: AWS is reached either with a Secret or by assuming a role.
      field: spec.platform.aws?
      expression: (self.credentialsSecretRef.name != '') != has(self.credentialsAssumeRole)
      message: needs exactly one kind of credentials
      remedy: set either credentialsSecretRef.name or credentialsAssumeRole

    - name: prism-central-has-a-port
      description: Nutanix names the port of Prism Central.
      field: spec.platform.nutanix?.prismCentral.port
      expression: self != 0
      message: is required
      remedy: set it, usually to 9440

    - name: vsphere-has-a-vcenter
      description: vSphere names at least one vCenter.
      when: object.spec.platform.vsphere.vCenter == ''
      required: [spec.platform.vsphere?.infrastructure.vcenters]

    - name: no-inline-password
      description: vSphere passwords stay in the credentials Secret.
      forbidden:
        - spec.platform.vsphere.infrastructure.password
        - spec.platform.vsphere.infrastructure.vcenters[*].password
      remedy: set it to "" and keep the password in the Secret of credentialsSecretRef
