apiVersion: database.arangodb.com/v1
kind: ArangoDeployment
metadata:
  name: atlas
  namespace: default
spec:
  environment: Production
  image: arangodb/arangodb:3.12.4
  dbservers: { count: 3 }
