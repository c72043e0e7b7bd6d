{{- if .Values.settings }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "plimsoll.metadata" (list . "-settings" .Release.Namespace) | nindent 2 }}
data:
  settings.yaml: | {{- toYaml .Values.settings | nindent 4 }}
{{- end }}
