//go:build integration

package trainer_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/trainer"
)

var window = bundle.Input{Name: "window30", FeatureSet: "window30", Fingerprint: "test", Shape: []int{30, 6}}

// writeDays writes days whose target is the last value of the window, plus noise.
func writeDays(t *testing.T, seed uint64, days int) string {
	t.Helper()
	schema := arrow.NewSchema([]arrow.Field{
		{Name: window.Name, Type: arrow.FixedSizeListOfNonNullable(int32(window.Width()), arrow.PrimitiveTypes.Float32)},
		{Name: "target", Type: arrow.PrimitiveTypes.Float32},
	}, nil)
	file, err := os.Create(filepath.Join(t.TempDir(), "days.arrow"))
	if err != nil {
		t.Fatal(err)
	}
	writer, err := ipc.NewFileWriter(file, ipc.WithSchema(schema))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	rows := builder.Field(0).(*array.FixedSizeListBuilder)
	for range days {
		for range 200 {
			rows.Append(true)
			var last float32
			for range window.Width() {
				last = float32(random.NormFloat64())
				rows.ValueBuilder().(*array.Float32Builder).Append(last)
			}
			builder.Field(1).(*array.Float32Builder).Append(last + float32(random.NormFloat64()/2))
		}
		if err := writer.Write(builder.NewRecordBatch()); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(writer.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func needPython(t *testing.T) {
	t.Helper()
	if _, err := trainer.Python(); err == nil {
		return
	}
	if _, err := trainer.Setup(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
}

func TestEveryKindLearnsAndPassesItsProbesInTheEngine(t *testing.T) {
	needPython(t)
	rt, err := inference.NewRuntime(inference.Options{Library: inferencetest.Library(t)})
	if err != nil {
		t.Fatal(err)
	}
	train, validation := writeDays(t, 1, 20), writeDays(t, 2, 4)
	for kind, params := range map[string]map[string]float64{
		"mlp": {"epochs": 3}, "gru": {"epochs": 2}, "agru": {"epochs": 2, "layers": 2}, "gbdt": {"trees": 30},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			job := trainer.Job{
				Kind: kind, Seed: 1, Params: params, Inputs: []bundle.Input{window},
				Train: train, Validation: validation, Out: t.TempDir(), Threads: 1,
			}
			seed, err := trainer.Fit(t.Context(), job, t.Output())
			if err != nil {
				t.Fatal(err)
			}
			if seed.ValidationRankIC < 0.6 {
				t.Errorf("validation RankIC is %.3f; the planted effect was missed", seed.ValidationRankIC)
			}
			err = bundle.Write(job.Out, bundle.Manifest{
				Model: kind, Kind: kind, Label: "planted", FirstDate: market.MustDate("2021-01-04"), Inputs: job.Inputs,
				Seeds: []bundle.Seed{seed}, Training: bundle.Training{LabelsKnownOn: market.MustDate("2020-12-31")},
			})
			if err != nil {
				t.Fatal(err)
			}
			b, err := bundle.Open(os.DirFS(job.Out))
			if err != nil {
				t.Fatal(err)
			}
			model, err := rt.Load(b)
			if err != nil {
				t.Fatal(err)
			}
			model.Close()
		})
	}
}

func TestTheTrainersReasonReachesTheCaller(t *testing.T) {
	needPython(t)
	empty := writeDays(t, 1, 0)
	job := trainer.Job{Kind: "gbdt", Inputs: []bundle.Input{window}, Train: empty, Validation: empty, Out: t.TempDir()}
	if _, err := trainer.Fit(t.Context(), job, nil); err == nil || !strings.Contains(err.Error(), "choose a longer period") {
		t.Fatalf("got %v", err)
	}
}
