# Labels derived from an image tag, so that `kubectl get deployments -l example.com/version-major=2` works.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: image-labels }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE] }
  mutations:
    - name: version-labels
      field: spec.template.spec.containers[0].image?
      labels: { example.com/image: '${imageName(self)}' }
      versionLabels: { prefix: example.com/version, version: imageVersion(self), text: imageTag(self) }
