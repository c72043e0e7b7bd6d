# First the guarded kind. For a real database, take the definition from the operator's repository.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: foundationdb-crd
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: '-2'
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/plimsoll.git
    targetRevision: main
    path: examples/crds
    directory: { include: foundationdb.yaml }
  destination: { server: https://kubernetes.default.svc, namespace: data }
  syncPolicy:
    automated: { selfHeal: true }
    # The operator's definition is too large for client-side apply. Plimsoll's chart needs the namespace.
    syncOptions: [ServerSideApply=true, CreateNamespace=true]
