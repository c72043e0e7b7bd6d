base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web, namespace: shop }
  spec:
    replicas: 3
    template: { spec: { containers: [{ name: web, image: 'example.com:5000/shop/web:v2.7.1-slim' }] } }
cases:
  - name: the labels follow the image
    expect:
      changes:
        metadata:
          labels:
            example.com/image: web
            example.com/version: v2.7.1-slim
            example.com/version-major: '2'
            example.com/version-major-minor: '2.7'
            example.com/version-major-minor-patch: 2.7.1

  - name: tracing is on in production
    objects: &production
      - {
          apiVersion: v1,
          kind: Namespace,
          metadata: { name: shop, labels: { example.com/tier: production } },
        }
    expect: { set: { /metadata/annotations/example.com~1tracing: 'true' } }

  - name: unless the team has switched it off
    objects: *production
    new: { metadata: { annotations: { example.com/tracing: 'false' } } }
    expect: { set: { /metadata/annotations/example.com~1tracing: 'false' } }

  - name: too many replicas
    new: { spec: { replicas: 21 } }
    expect: { denies: [replicas-are-bounded] }

  - name: too many through kubectl scale
    resource: deployments.v1.apps/scale
    base: { apiVersion: autoscaling/v1, kind: Scale, metadata: { name: web, namespace: shop } }
    old: { spec: { replicas: 3 } }
    new: { spec: { replicas: 21 } }
    expect: { denies: [replicas-are-bounded] }

  - name: a claim that is backed up gets the finalizer
    base: &claim { apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: data } }
    new: { metadata: { labels: { example.com/backup: 'true' } } }
    expect: { finalizers: { example.com/last-snapshot: true } }

  - name: any other claim is left alone
    base: *claim
    expect: { unchanged: true }
