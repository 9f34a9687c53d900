package main

import (
	"math"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// stockPeer is the unchanged file in ONNX Runtime, with every graph optimiser. Its tiles are spread over the threads,
// which is faster than threads inside one run. Unlike the engine, it does not pad the last.
func (b *bench) stockPeer(stock *session.Session) peer {
	return peer{"ONNX Runtime", usualTiles, func(tile int) scorer {
		return timed(func(rows []float32) ([]float32, error) {
			scores := make([]float32, len(rows)/window.Width())
			var group errgroup.Group
			group.SetLimit(b.threads)
			for first := 0; first < len(scores); first += tile {
				end := min(first+tile, len(scores))
				input := session.Tensor{
					Dims:   []int64{int64(end - first), int64(window.Shape[0]), int64(window.Shape[1])},
					Values: rows[window.Len(first):window.Len(end)],
				}
				output := session.Tensor{Dims: input.Dims[:1], Values: scores[first:end]}
				group.Go(func() error { return stock.Run([]session.Tensor{input}, []session.Tensor{output}) })
			}
			return scores, group.Wait()
		})
	}}
}

// ceilings time this many multiplications as nothing but ONNX Runtime's matrix products, on all threads, in several
// shapes that stay in the cache. Their weights are packed beforehand. The fastest is the machine's ceiling.
func (b *bench) ceilings(multiplications float64) (scorers []scorer, release func(), err error) {
	var sessions []*session.Session
	release = func() {
		for _, s := range sessions {
			_ = s.Close() // Releasing a session cannot fail.
		}
	}
	if multiplications == 0 {
		return nil, release, nil
	}
	for _, side := range []int64{128, 256, 512} {
		const rows = 384
		dims := []int64{rows, side}
		graph := onnx.New(17, []onnx.Value{{Name: "x", Dims: dims}}, []onnx.Value{{Name: "y", Dims: dims}})
		graph.Initializers = []onnx.Tensor{onnx.FloatTensor("w", randomValues(int(side*side)), side, side)}
		graph.Nodes = []onnx.Node{onnx.NewNode("MatMul", []string{"x", "w"}, []string{"y"})}
		product, err := session.Open(graph.Encode(), []string{"x"}, []string{"y"}, session.Options{Threads: 1})
		if err != nil {
			release()
			return nil, nil, err
		}
		sessions = append(sessions, product)
		scorers = append(scorers, b.repeatProduct(product, dims, multiplications/float64(rows*side*side)))
	}
	return scorers, release, nil
}

func (b *bench) repeatProduct(product *session.Session, dims []int64, times float64) scorer {
	each := int(math.Ceil(times / float64(b.threads)))
	var tensors []session.Tensor // an input and an output for each thread
	for range 2 * b.threads {
		tensors = append(tensors, session.Tensor{Dims: dims, Values: randomValues(int(dims[0] * dims[1]))})
	}
	whole := timed(func([]float32) ([]float32, error) {
		var group errgroup.Group
		for thread := range b.threads {
			group.Go(func() (err error) {
				for i := 0; i < each && err == nil; i++ {
					err = product.Run(tensors[2*thread:][:1], tensors[2*thread+1:][:1])
				}
				return err
			})
		}
		return nil, group.Wait()
	})
	return func(rows []float32) ([]float32, float64, error) {
		_, seconds, err := whole(rows)
		return nil, seconds * times / float64(each*b.threads), err
	}
}
