{{/*
One job of a run. Takes what dailyalpha.pod does, and run, step, command, and optionally env and completions.
Jobs cannot wait for each other, so each step waits for a folder that the one before renames into /shared/RUN.
*/}}
{{- define "dailyalpha.job" -}}
{{- $jobs := .root.Values.jobs -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .run }}-{{ .step }}
  labels:
    {{- include "dailyalpha.labels" (dict "root" .root "component" "job") | nindent 4 }}
    dailyalpha/run: {{ .run }}
spec:
  {{- with .completions }}
  completionMode: Indexed
  completions: {{ . }}
  parallelism: {{ int $jobs.parallelism }}
  {{- end }}
  backoffLimit: 3
  activeDeadlineSeconds: {{ int $jobs.deadlineSeconds }}
  template:
    metadata:
      labels:
        {{- include "dailyalpha.labels" (dict "root" .root "component" "job") | nindent 8 }}
        dailyalpha/run: {{ .run }}
    spec:
      restartPolicy: Never
      {{- include "dailyalpha.pod" (merge (dict "settings" .run) .) | nindent 6 }}
          command: {{ toJson .command }}
          env:
            - {name: RUN, value: /shared/{{ .run }}}
            {{- range $name, $value := .env }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
{{- end }}

{{/* What a run starts with: its settings, and the job that copies an engine's workspace. Takes root, run, cuda and sinks. */}}
{{- define "dailyalpha.start" -}}
{{- $values := .root.Values -}}
{{- if not $values.sharedClaim }}{{ fail "backfill and train need sharedClaim" }}{{ end -}}
{{- if ge (int $values.jobs.source) (int $values.engines) }}{{ fail "jobs.source is not an engine; they count from 0" }}{{ end -}}
{{- if .root.Release.IsUpgrade }}{{ fail "each upgrade would start backfill or train again; use helm template --show-only" }}{{ end -}}
{{ include "dailyalpha.settings" (dict "root" .root "name" .run "cuda" .cuda "sinks" .sinks) }}
---
{{ include "dailyalpha.job" (dict "root" .root "run" .run "step" "copy" "image" "engine" "gpu" false
  "workspace" (int $values.jobs.source) "resources" $values.verify.resources
  "command" (list "dailyalpha" "copy" (printf "/shared/%s/workspace" .run))) }}
{{- end }}

{{/* A name that no earlier run has had, so that none of its files is taken for this one's. Takes root and kind. */}}
{{- define "dailyalpha.run" -}}
{{ include "dailyalpha.name" .root }}-{{ .kind }}-{{ now | date "060102" }}{{ randAlpha 4 | lower }}
{{- end }}

{{/* How many calendar years the values from and to touch. */}}
{{- define "dailyalpha.years" -}}
{{- if or (not .from) (lt .to .from) }}{{ fail "backfill and train need both from and to, and from must not be after to" }}{{ end -}}
{{ sub (trunc 4 .to | atoi) (trunc 4 .from | atoi) | add1 }}
{{- end }}
