package broker_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestSlowBrokerDelaysNoOtherAndItsLateAnswerIsNotCaughtUp(t *testing.T) {
	fake, err := kfake.NewCluster(kfake.NumBrokers(2), kfake.SeedTopics(2, "bars"))
	must.Do(err)
	t.Cleanup(fake.Close)
	must.Do(errors.Join(fake.MoveTopicPartition("bars", 0, 0), fake.MoveTopicPartition("bars", 1, 1)))
	c := connect(t, config.Kafka{Brokers: fake.ListenAddrs()})
	c.write(c.peer(), "bars", 0, "prompt")
	c.write(c.peer(), "bars", 1, "late")

	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	fake.ControlKey(int16(kmsg.Fetch), func(kmsg.Request) (kmsg.Response, error, bool) { // kfake's order
		if fake.CurrentNode() == 1 {
			fake.SleepControl(func() { <-held })
		}
		return nil, nil, false
	})
	r := c.reader(nil, "bars")
	must.Do(r.poll(broker.PollOptions{Wait: time.Second}))
	r.expect("bars", 0, "prompt")
	if slow := r.last[1]; slow.CaughtUp || slow.Next != 0 || slow.Err != nil {
		t.Fatalf("a broker that has not answered gave %+v", slow)
	}

	release()
	must.Do(r.poll(broker.PollOptions{}))
	if r.expect("bars", 1, "late"); r.last[1].CaughtUp {
		t.Fatal("the answer to an earlier poll counts as caught up")
	}
	r.drain().expect("bars", 1, "late")
}
