package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
)

// peerProcess is serve_peers.py in one environment. It waits between runs, so that they can alternate with the engine's.
type peerProcess struct {
	dir       string
	questions io.Writer
	answers   io.Reader
}

func (b *bench) startPeer(ctx context.Context, python harness.Python) (*peerProcess, error) {
	questions, answers, err := python.Start(ctx, "bench/inference/serve_peers.py", b.dir, strconv.Itoa(b.threads))
	return &peerProcess{b.dir, questions, answers}, err
}

func (p *peerProcess) peer(name, model string, tiles []int) peer {
	return peer{name, tiles, func(tile int) scorer {
		return func(rows []float32) (scores []float32, seconds float64, err error) {
			if err := writeFloats(filepath.Join(p.dir, "rows.f32"), rows); err != nil {
				return nil, 0, err
			}
			if err := json.NewEncoder(p.questions).Encode(map[string]any{"peer": name, "model": model, "tile": tile}); err != nil {
				return nil, 0, err
			}
			if _, err := fmt.Fscanln(p.answers, &seconds); err != nil {
				return nil, 0, fmt.Errorf("%s gave no answer: %w", name, err)
			}
			scores, err = readFloats(filepath.Join(p.dir, "scores.f32"))
			return scores, seconds, err
		}
	}}
}

func writeFloats(path string, values []float32) error {
	encoded, err := binary.Append(nil, binary.NativeEndian, values)
	if err != nil {
		return err
	}
	return os.WriteFile(path, encoded, 0o600)
}

func readFloats(path string) ([]float32, error) {
	encoded, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	values := make([]float32, len(encoded)/4)
	_, err = binary.Decode(encoded, binary.NativeEndian, values)
	return values, err
}
