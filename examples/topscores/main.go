// Command topscores prints the best stocks of each run on the scores topic. docs/outputs.md describes the message.
// It imports nothing of the engine's, so it can be copied out as it is.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
)

type publication struct {
	Format                 int
	PublishedAt            time.Time `json:"published_at"`
	ID, Signal, Date, Kind string
	Degraded               []struct{ Reason string }
	Symbol                 []string
	Score                  []float64
	Rank                   []int
}

func main() {
	brokers := flag.String("brokers", "127.0.0.1:9092", "host:port, separated by commas")
	topic := flag.String("topic", "alpha.scores", "the scores topic")
	group := flag.String("group", "top-scores-go", "the consumer group")
	top := flag.Int("top", 5, "stocks to print for each run")
	runs := flag.Int("runs", 0, "end after this many runs; 0 goes on for ever")
	flag.Parse()

	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers: strings.Split(*brokers, ","), Topic: *topic, GroupID: *group, MaxBytes: 17 << 20, MaxWait: time.Second,
	})
	if err := errors.Join(follow(reader, *top, *runs), reader.Close()); err != nil {
		log.Fatal(err)
	}
}

func follow(reader *kafka.Reader, top, runs int) error {
	latest := map[[3]string]time.Time{}
	for shown := 0; runs == 0 || shown < runs; {
		message, err := reader.ReadMessage(context.Background())
		if err != nil {
			return err
		}
		var p publication
		if err := json.Unmarshal(message.Value, &p); err != nil || p.Format != 1 {
			return errors.Join(fmt.Errorf("offset %d is not in format 1", message.Offset), err)
		}
		// A publication can come twice, even after the one that replaced it.
		if key := [3]string{p.Signal, p.Date, p.Kind}; p.PublishedAt.After(latest[key]) {
			latest[key] = p.PublishedAt
			show(p, top)
			shown++
		}
	}
	return nil
}

func show(p publication, top int) {
	var reasons []string
	for _, degradation := range p.Degraded {
		reasons = append(reasons, degradation.Reason)
	}
	fmt.Printf("%s %s %s %s degraded=[%s]\n", p.Date, p.Signal, p.Kind, p.ID, strings.Join(reasons, ","))
	for rank := 1; rank <= min(top, len(p.Rank)); rank++ {
		i := slices.Index(p.Rank, rank)
		fmt.Printf("%4d %s %v\n", rank, p.Symbol[i], p.Score[i])
	}
}
