{{- with .Values.train }}
{{- if or .from .to }}
{{- if not (or .signals .models) }}{{ fail "set train.signals or train.models" }}{{ end }}
{{- $run := include "dailyalpha.run" (dict "root" $ "kind" "train") }}
{{- $folds := div (sub (include "dailyalpha.years" .) 1) .refitYears | add1 }}
{{- $command := list "sh" "-euc" (print ($.Files.Get "scripts/fetch.sh") ($.Files.Get "scripts/train.sh")) "train" }}
{{- range .signals }}{{ $command = append $command (print "--signal=" .) }}{{ end }}
{{- range .models }}{{ $command = append $command (print "--model=" .) }}{{ end }}
{{- /* Bundles are probed on the CPU, so that adding them needs no second GPU beside an engine. */}}
{{ include "dailyalpha.start" (dict "root" $ "run" $run "cuda" false) }}
---
{{ include "dailyalpha.job" (dict "root" $ "run" $run "step" "fit" "image" "trainer" "gpu" $.Values.gpu.train
  "workspace" "scratch" "resources" $.Values.jobs.resources "completions" $folds
  "command" $command "env" (dict "FROM" .from "TO" .to)) }}
{{- range $engine := until (int $.Values.engines) }}
---
{{ include "dailyalpha.job" (dict "root" $ "run" $run "step" (print "deliver-" $engine) "image" "engine" "gpu" false
  "workspace" $engine "resources" $.Values.verify.resources
  "command" (list "sh" "-euc" ($.Files.Get "scripts/deliver.sh")) "env" (dict "FOLDS" $folds)) }}
{{- end }}
{{- end }}
{{- end }}
