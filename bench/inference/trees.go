package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

func (b *bench) compareTrees(ctx context.Context) error {
	model, _, err := b.load("gbdt")
	if err != nil {
		return err
	}
	defer model.Close()
	fmt.Println("\n400 trees of 63 leaves, against LightGBM")
	fmt.Printf("%7s %8s %10s %7s %11s\n", "stocks", "engine", "LightGBM", "ratio", "difference")
	for _, stocks := range sizes {
		rows := randomRows(stocks)
		timings, err := race(ctx, b.rounds, rows, engineScorer(model))
		if err != nil {
			return err
		}
		peer, err := b.runLightGBM(ctx, rows)
		if err != nil {
			return err
		}
		gap, err := checkAgreement(timings[0].scores, peer.Scores)
		if err != nil {
			return fmt.Errorf("trees: %w", err)
		}
		ours, theirs := timings[0].milliseconds, 1000*median(peer.Seconds)
		fmt.Printf("%7d %8.1f %10.1f %6.2fx %11.1e\n", stocks, ours, theirs, theirs/ours, gap)
	}
	return b.compareOnThresholds(engineScorer(model))
}

type lightGBMResult struct {
	Scores  []float64 `json:"scores"`
	Seconds []float64 `json:"seconds"`
}

func (b *bench) runLightGBM(ctx context.Context, rows []float32) (result lightGBMResult, err error) {
	encoded, err := binary.Append(nil, binary.NativeEndian, rows)
	if err != nil {
		return result, err
	}
	rowsFile := filepath.Join(b.dir, "rows.f32")
	if err := os.WriteFile(rowsFile, encoded, 0o600); err != nil {
		return result, err
	}
	output, err := b.script(ctx, "time_lightgbm.py",
		filepath.Join(b.dir, "gbdt", "lightgbm.txt"), rowsFile, strconv.Itoa(b.threads), strconv.Itoa(b.rounds))
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(output, &result)
	return result, err
}

func (b *bench) compareOnThresholds(engine scorer) error {
	encoded, err := os.ReadFile(filepath.Join(b.dir, "gbdt", "thresholds.f32"))
	if err != nil {
		return err
	}
	rows := make([]float32, len(encoded)/4)
	if _, err := binary.Decode(encoded, binary.NativeEndian, rows); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(b.dir, "gbdt", "thresholds.json"))
	if err != nil {
		return err
	}
	var expected []float64
	if err := json.Unmarshal(text, &expected); err != nil {
		return err
	}
	scores, err := engine(rows)
	if err != nil {
		return err
	}
	gap, err := checkAgreement(scores, expected)
	if err != nil {
		return fmt.Errorf("trees, on the thresholds: %w", err)
	}
	fmt.Printf("%d rows on every threshold and one float32 step either side: difference %.1e\n", len(scores), gap)
	return nil
}
