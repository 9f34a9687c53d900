{{/*
A pod's spec, with its one container last so that the caller can add to it. Takes root, settings (a ConfigMap), image,
gpu, resources, and workspace: "own" for an engine, "scratch", or the number of the engine whose workspace it shares.
*/}}
{{- define "dailyalpha.pod" -}}
{{- $values := .root.Values -}}
{{- $name := include "dailyalpha.name" .root -}}
{{- $workspace := toString .workspace -}}
automountServiceAccountToken: false
enableServiceLinks: false
terminationGracePeriodSeconds: 60
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson $values.imagePullSecrets }}
nodeSelector: {{ toJson $values.nodeSelector }}
tolerations: {{ toJson $values.tolerations }}
{{- if eq $workspace "own" }}
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {{- include "dailyalpha.labels" (dict "root" .root "component" "engine") | nindent 12 }}
{{- else if ne $workspace "scratch" }}
# On the engine's own node its volume can be mounted twice, and the workspace's locks hold.
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {statefulset.kubernetes.io/pod-name: {{ $name }}-{{ $workspace }}}
{{- end }}
volumes:
  - {name: settings, configMap: {name: {{ .settings }}}}
  - {name: secrets, secret: {secretName: {{ required "set secret to the name of a Secret with the key monitor-token" $values.secret | quote }}}}
  - {name: tmp, emptyDir: {}}
  {{- with $values.sharedClaim }}
  - {name: shared, persistentVolumeClaim: {claimName: {{ quote . }}}}
  {{- end }}
  {{- if eq $workspace "scratch" }}
  - {name: workspace, emptyDir: {}}
  {{- else if ne $workspace "own" }}
  - {name: workspace, persistentVolumeClaim: {claimName: workspace-{{ $name }}-{{ $workspace }}}}
  {{- end }}
containers:
  - name: dailyalpha
    image: {{ required (printf "set images.%s" .image) (get $values.images .image) | quote }}
    workingDir: /workspace
    securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
    resources: {{ merge (deepCopy .resources) (ternary (dict "limits" (dict "nvidia.com/gpu" 1)) dict .gpu) | toJson }}
    volumeMounts:
      - {name: workspace, mountPath: /workspace}
      - {name: settings, mountPath: /workspace/dailyalpha.yaml, subPath: dailyalpha.yaml}
      - {name: settings, mountPath: /workspace/features.yaml, subPath: features.yaml}
      - {name: secrets, mountPath: /run/secrets/dailyalpha, readOnly: true}
      - {name: tmp, mountPath: /tmp}
      {{- if $values.sharedClaim }}
      - {name: shared, mountPath: /shared}
      {{- end }}
{{- end }}
