{{- if eq .Values.certificate.source "cert-manager" }}
{{- $name := include "plimsoll.name" . }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "plimsoll.metadata" (list . "" .Release.Namespace) | nindent 2 }}
spec:
  secretName: {{ include "plimsoll.tlsSecret" . | quote }}
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  issuerRef: {{- .Values.certificate.issuerRef | default (dict "kind" "Issuer" "name" $name) | toYaml | nindent 4 }}
{{- if not .Values.certificate.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "plimsoll.metadata" (list . "" .Release.Namespace) | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
