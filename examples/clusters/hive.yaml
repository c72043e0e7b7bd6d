apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: beacon
  namespace: default
  annotations:
    hive.openshift.io/protected-delete: 'true'
spec:
  clusterName: beacon
  baseDomain: example.com
  platform:
    aws:
      region: eu-north-1
      credentialsSecretRef: { name: beacon-aws }
  provisioning:
    imageSetRef: { name: openshift-4-18 }
    installConfigSecretRef: { name: beacon-install-config }
  pullSecretRef: { name: beacon-pull }
