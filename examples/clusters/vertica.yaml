apiVersion: vertica.com/v1
kind: VerticaDB
metadata:
  name: logbook
  namespace: default
spec:
  image: opentext/vertica-k8s:24.4.0-1-minimal
  licenseSecret: logbook-license
  communal: { path: 's3://logbook/eon', credentialSecret: logbook-s3 }
  subclusters:
    - { name: main, size: 3 }
