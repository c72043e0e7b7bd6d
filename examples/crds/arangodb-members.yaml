# A schemaless stand-in for the operator's own definition, for the demo and the tests.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: arangomembers.database.arangodb.com
spec:
  group: database.arangodb.com
  names: { kind: ArangoMember, plural: arangomembers }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
