# The one Application that is applied by hand. It syncs those in apps/, wave by wave.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: platform
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/plimsoll.git
    targetRevision: main
    path: examples/argocd/apps
  destination: { server: https://kubernetes.default.svc, namespace: argocd }
  syncPolicy:
    automated: { selfHeal: true }
