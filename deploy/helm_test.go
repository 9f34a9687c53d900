//go:build integration

package deploy

import (
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     workload
}

type workload struct {
	Replicas, Completions int
	Template              struct{ Spec pod }
	JobTemplate           *struct{ Spec workload } `yaml:"jobTemplate"`
}

type pod struct {
	Volumes []struct {
		Name      string
		ConfigMap struct{ Name string } `yaml:"configMap"`
		Claim     struct {
			Name string `yaml:"claimName"`
		} `yaml:"persistentVolumeClaim"`
	}
	Containers []struct {
		Command   []string
		Env       []struct{ Name, Value string }
		Resources struct{ Limits map[string]string }
	}
}

func (o object) pod() pod {
	if o.Spec.JobTemplate != nil {
		return o.Spec.JobTemplate.Spec.Template.Spec
	}
	return o.Spec.Template.Spec
}

// volume returns the name of the ConfigMap or claim behind a volume, if there is one.
func (p pod) volume(name string) string {
	for _, v := range p.Volumes {
		if v.Name == name {
			return v.ConfigMap.Name + v.Claim.Name
		}
	}
	return ""
}

func helm(values []string, command ...string) *exec.Cmd {
	args := append(command, "helm/dailyalpha", "--values", "helm/example-values.yaml")
	for _, value := range values {
		args = append(args, "--set", value)
	}
	return exec.Command("helm", args...)
}

type release []object

func render(t *testing.T, values ...string) (r release) {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(output(t, helm(values, "template", "desk"))))
	for {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return r
		}
		must.Do(err)
		r = append(r, o)
	}
}

func (r release) find(kind, nameEnd string) object {
	return r[slices.IndexFunc(r, func(o object) bool { return o.Kind == kind && strings.HasSuffix(o.Metadata.Name, nameEnd) })]
}

// filesOf returns the settings files that a pod is given.
func (r release) filesOf(p pod) map[string]string {
	return r.find("ConfigMap", p.volume("settings")).Data
}

var bothRuns = []string{"backfill.from=2017-06-01,backfill.to=2020-03-31", "train.from=2017-06-01,train.to=2020-03-31,train.signals={alpha10}"}

func TestEveryPodHasSoundSettingsAndAGPUIfTheyAskForOne(t *testing.T) {
	for _, gpu := range []string{"false", "true"} {
		values := append([]string{"podMonitor.enabled=true", "gpu.engine=" + gpu}, bothRuns...)
		output(t, helm(values, "lint", "--strict"))
		r, pods, withGPU := render(t, values...), 0, 0
		for _, o := range r {
			for _, container := range o.pod().Containers {
				settings, hasGPU := load(t, r.filesOf(o.pod())), container.Resources.Limits["nvidia.com/gpu"] == "1"
				if pods++; hasGPU {
					withGPU++
				}
				if container.Command[0] == "dailyalpha" { // the scripts are run by the tests of jobs
					requireCommand(t, container.Command[1:]...)
				}
				if runsModels := container.Command[1] != "copy"; runsModels && hasGPU != (settings.Inference.Provider == "cuda") {
					t.Errorf("%s has the provider %s and the limits %v", o.Metadata.Name, settings.Inference.Provider, container.Resources.Limits)
				}
				if settings.Live.Election != "dailyalpha.default.desk" || settings.Monitor.Token.File == "" {
					t.Errorf("%s has %+v and %+v", o.Metadata.Name, settings.Live, settings.Monitor)
				}
			}
		}
		// The engines, two of verify, two steps of the backfill, and four of training.
		if engines := r.find("StatefulSet", "desk").Spec.Replicas; engines != 2 || pods != 9 || withGPU != map[string]int{"true": 4}[gpu] {
			t.Errorf("there are %d engines and %d kinds of pod, %d of them with a GPU", engines, pods, withGPU)
		}
	}
}

func TestValuesThatWouldNotWorkAreRefused(t *testing.T) {
	for values, want := range map[string]string{
		"secret=":                                   "set secret",
		"images.engine=":                            "set images.engine",
		"replicas=3":                                "replicas",
		"settings.kafka.brokers=":                   "set settings.kafka.brokers",
		"settings.inference.provider=cuda":          "see secret and gpu.engine",
		"backfill.from=2020-01-01":                  "need both from and to",
		"backfill.from=today":                       "backfill/from",
		bothRuns[0] + ",sharedClaim=":               "need sharedClaim",
		bothRuns[0] + ",jobs.source=2":              "jobs.source",
		"train.from=2020-01-01,train.to=2021-01-04": "set train.signals or train.models",
	} {
		if said, err := helm([]string{values}, "template", "desk").CombinedOutput(); err == nil || !strings.Contains(string(said), want) {
			t.Errorf("%s: got %v, %.300s", values, err, said)
		}
	}
}
