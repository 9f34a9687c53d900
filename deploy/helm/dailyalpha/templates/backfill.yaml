{{- with .Values.backfill }}
{{- if or .from .to }}
{{- $run := include "dailyalpha.run" (dict "root" $ "kind" "backfill") }}
{{- $command := list "sh" "-euc" (print ($.Files.Get "scripts/fetch.sh") ($.Files.Get "scripts/backfill.sh")) "backfill" }}
{{- range .signals }}{{ $command = append $command (print "--signal=" .) }}{{ end }}
{{ include "dailyalpha.start" (dict "root" $ "run" $run "cuda" $.Values.gpu.engine "sinks" .sinks) }}
---
{{ include "dailyalpha.job" (dict "root" $ "run" $run "step" "score" "image" "engine" "gpu" $.Values.gpu.engine
  "workspace" "scratch" "resources" $.Values.jobs.resources "completions" (include "dailyalpha.years" .)
  "command" $command "env" (dict "FROM" .from "TO" .to)) }}
{{- end }}
{{- end }}
