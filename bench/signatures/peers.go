package main

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
)

//go:embed requirements.txt
var requirements []byte

// askPeers writes the paths to a file and runs one of the script's commands on it.
func (b *bench) askPeers(ctx context.Context, command string, paths [][]signaturetest.Point, more ...int) (file string, output []byte, err error) {
	values := make([]float64, 0, len(paths)*len(paths[0])*len(paths[0][0]))
	for _, path := range paths {
		for _, point := range path {
			values = append(values, point[:]...)
		}
	}
	file = filepath.Join(b.dir, "paths")
	if err := os.WriteFile(file, arrow.Float64Traits.CastToBytes(values), 0o644); err != nil {
		return "", nil, err
	}
	args := []string{command, file, strconv.Itoa(len(paths[0]))}
	for _, number := range more {
		args = append(args, strconv.Itoa(number))
	}
	output, err = b.python.Run(ctx, "bench/signatures/peers.py", args...)
	return file, output, err
}
