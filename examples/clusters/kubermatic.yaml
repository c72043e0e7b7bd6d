apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata:
  name: lighthouse
  labels:
    project-id: coastline
spec:
  humanReadableName: Lighthouse
  version: 1.34.2
  exposeStrategy: NodePort
  cloud:
    dc: hetzner-fsn1
    hetzner:
      credentialsReference: { name: lighthouse-hetzner, namespace: kubermatic }
  clusterNetwork:
    pods: { cidrBlocks: [172.25.0.0/16] }
    services: { cidrBlocks: [10.240.16.0/20] }
