apiVersion: v2
name: plimsoll
description: A GitOps policy engine for Kubernetes, with packs for five cluster operators
type: application
version: 0.1.0
appVersion: 0.1.0
# Webhooks have had match conditions in the stable API since 1.30.
kubeVersion: '>=1.30.0-0'
keywords: [policy, admission, gitops]
