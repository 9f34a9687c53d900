{{/* Short enough for a job's suffixes within a label's 63 characters. */}}
{{- define "dailyalpha.name" -}}
{{- if gt (len .Release.Name) 28 }}{{ fail "the release's name may have at most 28 characters" }}{{ end -}}
{{ .Release.Name }}
{{- end }}

{{- define "dailyalpha.labels" -}}
app.kubernetes.io/name: dailyalpha
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{/* A ConfigMap of a workspace's two files. Takes root, name, cuda and optionally sinks. */}}
{{- define "dailyalpha.settings" -}}
{{- $values := .root.Values -}}
{{- $settings := deepCopy $values.settings -}}
{{- if .sinks }}{{ $_ := set $settings "sinks" .sinks }}{{ end -}}
{{- if not (dig "kafka" "brokers" "" $settings) }}{{ fail "set settings.kafka.brokers" }}{{ end -}}
{{- if and (has "clickhouse" $settings.sinks) (not (dig "clickhouse" "addresses" "" $settings)) -}}
  {{- fail "set settings.clickhouse.addresses, or take clickhouse out of the sinks" -}}
{{- end -}}
{{- if or (dig "monitor" "listen" "" $settings) (dig "monitor" "token" "" $settings) (dig "inference" "provider" "" $settings) -}}
  {{- fail "the chart sets monitor.listen, monitor.token and inference.provider; remove them, and see secret and gpu.engine" -}}
{{- end -}}
{{- $election := dig "live" "election" "" $settings | default (printf "dailyalpha.%s.%s" .root.Release.Namespace .root.Release.Name) -}}
{{- $settings = mergeOverwrite $settings (dict
  "live" (dict "election" $election)
  "inference" (dict "provider" (ternary "cuda" "cpu" .cuda))
  "monitor" (dict "listen" ":9480" "token" (dict "file" "/run/secrets/dailyalpha/monitor-token"))) -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .name }}
  labels: {{- include "dailyalpha.labels" (dict "root" .root "component" "settings") | nindent 4 }}
data:
  dailyalpha.yaml: | {{- toYaml $settings | nindent 4 }}
  features.yaml: | {{- toYaml $values.features | nindent 4 }}
{{- end }}
