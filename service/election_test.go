package service

import (
	"context"
	"testing"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// electedWhen wins the lead once a channel is closed.
func electedWhen(elected <-chan struct{}) func(context.Context, func(bool)) error {
	return func(ctx context.Context, onChange func(bool)) error {
		select {
		case <-elected:
			onChange(true)
		case <-ctx.Done():
		}
		<-ctx.Done()
		return nil
	}
}

func TestANewPublisherSendsOnlyWhatTheSinkLacks(t *testing.T) {
	first, elected := openDesk(t), make(chan struct{})
	standby := newDesk(t, copyOf(t, first.Setup), first.log)
	standby.Sinks, standby.Elect = first.Sinks, electedWhen(elected)
	first.send(simulated.On(today, 0)...)
	first.stop()
	must.Do(first.log.Produce(context.Background(), "market.daily_bars", []broker.Record{{Value: []byte("{oops")}}))
	standby.send(simulated.On(tomorrow, 0)...)
	if standby.expect(2, run.Final); len(first.out.finals()) != 1 {
		t.Fatal("the standby published")
	}
	close(elected)
	if standby.awaitDelivery(); len(first.out.finals()) != 2 || first.out.finals()[1].Date != tomorrow {
		t.Errorf("the sink has %d finals", len(first.out.finals()))
	}
	if standby.send(); len(first.log.Messages(broker.Partition{Topic: "alpha.rejects"})) != 1 {
		t.Error("a record refused while no engine led was not reported")
	}
}

func TestAReturningPublisherUndoesTheOthersCorrection(t *testing.T) {
	first, elected, bars := openDesk(t), make(chan struct{}), on(dataset.DailyBars, today)
	close(elected)
	second := newDesk(t, copyOf(t, first.Setup), first.log)
	first.Elect, second.Elect, second.Sinks = electedWhen(elected), electedWhen(elected), first.Sinks
	first.send(simulated.On(today, 0)...)
	first.awaitDelivery()
	first.stop()
	second.send(edited(bars, 4))
	second.awaitDelivery()
	second.stop()
	first.send(bars.Slice(4, 5))
	must.Eventually(t, "the first run again", func() bool {
		finals := first.out.finals()
		return len(finals) == 3 && finals[2].ID == finals[0].ID
	})
}
