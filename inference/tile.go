package inference

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/native"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// batch is the inputs of some stocks, by name.
type batch struct {
	inputs map[string][]float32
	stocks int
}

// tile is the part of a batch that one run takes: count stocks from first, padded with zeros to size rows.
// Padding gives every run the same shape, and so the same kernels and order of sums.
type tile struct {
	batch
	first, count, size int
}

// whole returns the batch as one tile without padding.
func (b batch) whole() tile { return tile{b, 0, b.stocks, b.stocks} }

// tileSize returns the stocks in a tile. A CPU's keeps a GRU's states in the cache; a GPU's spreads the cost of starting kernels.
func tileSize(onGPU bool) int {
	if onGPU {
		return 2048
	}
	return 64
}

func (m *Model) tiles(program *native.Program, b batch) []tile {
	size := tileSize(program.OnGPU)
	if m.bundle.StocksInteract {
		size = b.stocks
	}
	var tiles []tile
	for first := 0; first < b.stocks; first += size {
		tiles = append(tiles, tile{b, first, min(size, b.stocks-first), size})
	}
	return tiles
}

// values returns the tile's part of an input, without padding.
func (t tile) values(input bundle.Input) []float32 {
	values := t.inputs[input.Name]
	if input.PerDay {
		return values
	}
	return values[input.Len(t.first):input.Len(t.first+t.count)]
}

func (t tile) tensor(input bundle.Input) session.Tensor {
	tensor := session.Tensor{Dims: []int64{int64(t.size)}, Values: t.values(input)}
	if input.PerDay {
		tensor.Dims[0] = 1
	} else if t.count < t.size {
		tensor.Values = make([]float32, input.Len(t.size))
		copy(tensor.Values, t.values(input))
	}
	for _, size := range input.Shape {
		tensor.Dims = append(tensor.Dims, int64(size))
	}
	return tensor
}

func (t tile) checkFinite(inputs []bundle.Input) error {
	for _, input := range inputs {
		values := t.values(input)
		switch at := firstNotFinite(values); {
		case at < 0:
		case input.PerDay:
			return fmt.Errorf("input %s holds %v; fill missing values first", input.Name, values[at])
		default:
			return fmt.Errorf("input %s holds %v for stock %d of %d; fill missing values first",
				input.Name, values[at], t.first+at/input.Width()+1, t.stocks)
		}
	}
	return nil
}

// run returns a tile's outputs, in the order of outputNames and without the padding.
func (m *Model) run(program *native.Program, t tile) ([][]float32, error) {
	var inputs, outputs []session.Tensor
	for _, input := range m.bundle.Inputs {
		inputs = append(inputs, t.tensor(input))
	}
	var results [][]float32
	for range m.outputNames() {
		values := make([]float32, t.size)
		outputs = append(outputs, session.Tensor{Dims: []int64{int64(t.size)}, Values: values})
		results = append(results, values[:t.count])
	}
	return results, program.Run(inputs, outputs)
}
