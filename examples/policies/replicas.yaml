# `kubectl scale` and autoscalers write a Scale, not the Deployment, so the rule names that subresource too.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: replicas }
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, deployments/scale]
        operations: [CREATE, UPDATE]
  params:
    most: 20
  validations:
    - name: replicas-are-bounded
      field: spec.replicas
      maximum: ${params.most}
      remedy: use at most ${params.most}, or ask the platform team for an exception
