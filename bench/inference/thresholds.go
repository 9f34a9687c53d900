package main

import (
	"fmt"
	"path/filepath"
)

// compareOnThresholds scores the rows that export.py has put on and beside every split.
func (b *bench) compareOnThresholds(engine scorer) error {
	rows, err := readFloats(filepath.Join(b.dir, "gbdt", "thresholds.f32"))
	if err != nil {
		return err
	}
	expected, _, err := b.trainer.peer("LightGBM", "gbdt", nil).inTiles(0)(rows)
	if err != nil {
		return err
	}
	scores, _, err := engine(rows)
	if err != nil {
		return err
	}
	gap, err := checkAgreement(scores, expected)
	if err != nil {
		return fmt.Errorf("on the thresholds: %w", err)
	}
	fmt.Printf("%d rows on every threshold and one float32 step either side differ from LightGBM by %.1e\n", len(scores), gap)
	return nil
}
