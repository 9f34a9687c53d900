package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/produce"
	"golang.org/x/sync/errgroup"
)

const (
	// batchBytes keeps a batch of small records within the limit of 1 MB that topics have by default.
	batchBytes       = 512 << 10
	recordOverhead   = 80 // at most, with the content-type header
	partitionsAtOnce = 4
	routeLifetime    = 30 * time.Second
	allReplicas      = -1
)

// Record is a message to be produced.
type Record struct {
	Key, Value  []byte
	ContentType string // no header is written for ""
	Partition   *int   // nil hashes the key as Kafka's Java producer does
}

// route is where a topic's partitions were led when last asked.
type route struct {
	leaders []string
	asked   time.Time
}

// Produce returns once every in-sync replica has the records. Those of one partition keep their order.
// It retries through a change of leader for about ten seconds, so a batch may be written twice,
// and after an error any of the records may have been written. The topic must exist.
// If a record is over MaxMessageBytes, none is sent and the error wraps ErrTooLarge.
func (c *Client) Produce(ctx context.Context, topic string, records []Record) error {
	if err := c.produce(ctx, topic, records); err != nil {
		return fmt.Errorf("kafka: writing to topic %s: %w", topic, err)
	}
	return nil
}

func (c *Client) produce(ctx context.Context, topic string, records []Record) error {
	for _, record := range records {
		if size := len(record.Key) + len(record.Value); size > MaxMessageBytes {
			return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, MaxMessageBytes)
		}
	}
	if len(records) == 0 {
		return nil
	}
	var leaders []string
	if err := c.retry(ctx, func() (err error) {
		leaders, err = c.routeOf(ctx, topic)
		return err
	}); err != nil {
		return err
	}
	queues, err := distribute(records, len(leaders))
	if err != nil {
		c.forgetRoute(topic) // the partition may be new
		return err
	}
	senders, ctx := errgroup.WithContext(ctx)
	senders.SetLimit(partitionsAtOnce)
	for id, queue := range queues {
		if len(queue) > 0 {
			senders.Go(func() error { return c.sendQueue(ctx, Partition{topic, id}, queue) })
		}
	}
	return senders.Wait()
}

func distribute(records []Record, partitions int) ([][]*Record, error) {
	ids := make([]int, partitions)
	for id := range ids {
		ids[id] = id
	}
	queues := make([][]*Record, partitions)
	for i := range records {
		record := &records[i]
		var id int
		if record.Partition == nil {
			id = kafka.Murmur2Balancer{Consistent: true}.Balance(kafka.Message{Key: record.Key}, ids...)
		} else if id = *record.Partition; id < 0 || id >= partitions {
			return nil, fmt.Errorf("it has partitions 0 to %d, and no partition %d", partitions-1, id)
		}
		queues[id] = append(queues[id], record)
	}
	return queues, nil
}

// sendQueue has one batch in flight at a time, which is what keeps the order.
func (c *Client) sendQueue(ctx context.Context, partition Partition, queue []*Record) error {
	for len(queue) > 0 {
		count, size := 0, 0
		for ; count < len(queue); count++ {
			size += len(queue[count].Key) + len(queue[count].Value) + recordOverhead
			if size > batchBytes && count > 0 {
				break
			}
		}
		err := c.retry(ctx, func() error {
			err := c.sendBatch(ctx, partition, queue[:count])
			if err != nil {
				c.forgetRoute(partition.Topic)
			}
			return err
		})
		if errors.Is(err, kafka.MessageSizeTooLarge) || errors.Is(err, kafka.RecordListTooLarge) {
			return fmt.Errorf("%w for the topic; raise its %s to %d", ErrTooLarge, sizeSetting, MaxMessageBytes)
		}
		if err != nil {
			return fmt.Errorf("partition %d: %w", partition.ID, err)
		}
		queue = queue[count:]
	}
	return nil
}

func (c *Client) sendBatch(ctx context.Context, partition Partition, batch []*Record) error {
	leaders, err := c.routeOf(ctx, partition.Topic)
	if err != nil {
		return err
	}
	if partition.ID >= len(leaders) || leaders[partition.ID] == "" {
		return errNoLeader
	}
	var response *produce.Response
	// Sending drains a request's records, so each try needs its own.
	if err := c.use(ctx, leaders[partition.ID], requestTimeout, func(conn *connection) (err error) {
		response, err = conn.exchange[*produce.Response](produceRequest(partition, batch))
		return err
	}); err != nil {
		return err
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return errors.New("the broker's answer does not acknowledge the batch")
	}
	return refusal(response.Topics[0].Partitions[0].ErrorCode, "")
}

func produceRequest(partition Partition, batch []*Record) *produce.Request {
	records := make([]protocol.Record, len(batch))
	var headers []protocol.Header
	for i, record := range batch {
		records[i] = protocol.Record{Key: protocol.NewBytes(record.Key), Value: protocol.NewBytes(record.Value)}
		if record.ContentType == "" {
			continue
		}
		if headers == nil || string(headers[0].Value) != record.ContentType {
			headers = []protocol.Header{{Key: contentTypeHeader, Value: []byte(record.ContentType)}}
		}
		records[i].Headers = headers
	}
	return &produce.Request{
		Acks: allReplicas, Timeout: int32(requestTimeout.Milliseconds()),
		Topics: []produce.RequestTopic{{Topic: partition.Topic, Partitions: []produce.RequestPartition{{
			Partition: int32(partition.ID),
			RecordSet: protocol.RecordSet{Attributes: protocol.Snappy, Records: protocol.NewRecordReader(records...)},
		}}}},
	}
}

func (c *Client) routeOf(ctx context.Context, topic string) ([]string, error) {
	c.mu.Lock()
	known := c.routes[topic]
	c.mu.Unlock()
	if time.Since(known.asked) < routeLifetime {
		return known.leaders, nil
	}
	leaders, err := c.leaders(ctx, topic)
	if err != nil {
		return nil, err
	}
	if len(leaders[topic]) == 0 {
		return nil, refusal(int16(kafka.UnknownTopicOrPartition), "create the topic")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.routes[topic] = route{leaders[topic], time.Now()}
	return leaders[topic], nil
}

func (c *Client) forgetRoute(topic string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.routes, topic)
}
