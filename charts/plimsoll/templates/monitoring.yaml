{{- $name := include "plimsoll.name" . }}
{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "plimsoll.metadata" (list . "" .Release.Namespace) | nindent 2 }}
  {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  endpoints:
    - port: https
      scheme: https
      tlsConfig:
        serverName: {{ $name }}.{{ .Release.Namespace }}.svc
        ca: { secret: { name: {{ include "plimsoll.tlsSecret" . | quote }}, key: ca.crt } }
    - port: http
{{- if .Values.controller.enabled }}
---
apiVersion: v1
kind: Service
metadata: {{- include "plimsoll.metadata" (list . "-controller" .Release.Namespace) | nindent 2 }}
    app.kubernetes.io/component: controller
spec:
  clusterIP: None
  selector: {{- include "plimsoll.selector" (list . "controller") | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.controller.port }}, targetPort: http }
{{- end }}
{{- end }}
{{- if .Values.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "plimsoll.metadata" (list . "" .Release.Namespace) | nindent 2 }}
  {{- with .Values.alerts.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- .Files.Get "files/alerts.yaml" | trim | nindent 2 }}
{{- end }}
