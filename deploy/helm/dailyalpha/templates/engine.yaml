{{- $name := include "dailyalpha.name" . -}}
{{- $labels := include "dailyalpha.labels" (dict "root" . "component" "engine") -}}
{{- $settings := include "dailyalpha.settings" (dict "root" . "name" $name "cuda" .Values.gpu.engine) -}}
{{ $settings }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ int .Values.engines }}
  serviceName: {{ $name }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations:
        checksum/settings: {{ sha256sum $settings | quote }}
    spec:
      {{- include "dailyalpha.pod" (dict "root" . "settings" $name "image" "engine" "workspace" "own"
        "gpu" .Values.gpu.engine "resources" .Values.resources) | nindent 6 }}
          command: [dailyalpha, serve, --log-format, json]
          ports: [{name: monitor, containerPort: 9480}]
          startupProbe: {httpGet: {path: /healthz, port: monitor}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /healthz, port: monitor}, periodSeconds: 30, timeoutSeconds: 10}
          readinessProbe: {httpGet: {path: /readyz, port: monitor}, periodSeconds: 10, timeoutSeconds: 5}
  volumeClaimTemplates:
    - metadata: {name: workspace}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.workspace.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ quote .Values.workspace.size }}}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true # the dashboard says why an engine is not ready
  selector: {{- $labels | nindent 4 }}
  ports: [{name: monitor, port: 9480, targetPort: monitor}]
{{- if gt (int .Values.engines) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  minAvailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- end }}
{{- if .Values.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{ toJson .Values.podMonitor.labels }}
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  podMetricsEndpoints:
    - port: monitor
      interval: 15s
      authorization: {credentials: {name: {{ quote .Values.secret }}, key: monitor-token}}
{{- end }}
