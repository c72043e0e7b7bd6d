apiVersion: plimsoll.dev/v1
kind: PolicyException
metadata:
  name: wreck-domain
spec:
  rules: [hive/domain-is-in-the-cluster]
  match:
    namespaces: [default]
    names: [wreck]
  reason: The cluster keeps its old domain until the migration is over.
  expires: '2030-01-31'
