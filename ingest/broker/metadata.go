package broker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

// Partition names one partition of a topic.
type Partition struct {
	Topic string
	ID    int
}

func (p Partition) String() string { return fmt.Sprintf("topic %s partition %d", p.Topic, p.ID) }

var errNoLeader = refusal(int16(kafka.LeaderNotAvailable), "")

// leaders asks the cluster where each partition of the topics is led. A topic that does not exist is left out,
// and not created. A partition without a leader has the address "".
func (c *Client) leaders(ctx context.Context, topics ...string) (map[string][]string, error) {
	response, address, err := c.askAny[*metadata.Response](ctx, &metadata.Request{TopicNames: append([]string{}, topics...)})
	if err != nil {
		return nil, err
	}
	c.rememberBrokers(address, response.Brokers)
	addresses := map[int32]string{}
	for _, broker := range response.Brokers {
		addresses[broker.NodeID] = hostPort(broker.Host, broker.Port)
	}
	leaders := map[string][]string{}
	for _, topic := range response.Topics {
		err := refusal(topic.ErrorCode, "")
		if errors.Is(err, kafka.UnknownTopicOrPartition) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("topic %s: %w", topic.Name, err)
		}
		led := make([]string, len(topic.Partitions))
		for _, partition := range topic.Partitions {
			if id := int(partition.PartitionIndex); id >= 0 && id < len(led) {
				led[id] = addresses[partition.LeaderID]
			}
		}
		leaders[topic.Name] = led
	}
	return leaders, nil
}

// askAny tries the brokers in turn, and says which one answered.
func (c *Client) askAny[R protocol.Message](ctx context.Context, request protocol.Message) (response R, address string, err error) {
	c.mu.Lock()
	brokers := c.brokers
	c.mu.Unlock()
	for _, address = range brokers {
		if response, err = c.ask[R](ctx, address, request); err == nil {
			break
		}
		// A broker that hangs must not use up the time of every later request too.
		c.mu.Lock()
		c.brokers = append(slices.DeleteFunc(slices.Clone(c.brokers), func(a string) bool { return a == address }), address)
		c.mu.Unlock()
		if ctx.Err() != nil {
			break
		}
	}
	return response, address, err
}

func (c *Client) rememberBrokers(answered string, listed []metadata.ResponseBroker) {
	brokers := []string{answered}
	add := func(address string) {
		if !slices.Contains(brokers, address) {
			brokers = append(brokers, address)
		}
	}
	for _, broker := range listed {
		add(hostPort(broker.Host, broker.Port))
	}
	for _, seed := range c.seeds {
		add(seed)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.brokers = brokers
}

func hostPort(host string, port int32) string { return net.JoinHostPort(host, strconv.Itoa(int(port))) }
