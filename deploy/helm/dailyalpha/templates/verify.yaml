{{- if .Values.verify.enabled }}
{{- $name := include "dailyalpha.name" . }}
{{- $labels := include "dailyalpha.labels" (dict "root" . "component" "verify") }}
{{- range $engine := until (int .Values.engines) }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $name }}-verify-{{ $engine }}
  labels: {{- $labels | nindent 4 }}
spec:
  schedule: {{ quote $.Values.verify.schedule }}
  timeZone: Asia/Shanghai
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 14400
  jobTemplate:
    spec:
      backoffLimit: 0 # a difference would only be found again
      activeDeadlineSeconds: 3600
      template:
        metadata:
          labels: {{- $labels | nindent 12 }}
        spec:
          restartPolicy: Never
          {{- include "dailyalpha.pod" (dict "root" $ "settings" $name "image" "engine" "workspace" $engine
            "gpu" $.Values.gpu.engine "resources" $.Values.verify.resources) | nindent 10 }}
              command: [dailyalpha, verify]
{{- end }}
{{- end }}
