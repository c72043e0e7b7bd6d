{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "plimsoll.metadata" (list . "-webhook" .Release.Namespace) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "plimsoll.selector" (list . "webhook") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: https }]
      {{- with .Values.networkPolicy.from }}
      from: {{ toJson . }}
      {{- end }}
  egress:
    - ports:
        {{- range .Values.networkPolicy.apiServerPorts }}
        - port: {{ . }}
        {{- end }}
{{- if .Values.controller.enabled }}
---
# The controller calls databases and remote clusters wherever they are, so only what comes in is limited.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "plimsoll.metadata" (list . "-controller" .Release.Namespace) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "plimsoll.selector" (list . "controller") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: http }]
{{- end }}
{{- end }}
