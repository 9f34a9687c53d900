package broker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/createtopics"
	"github.com/segmentio/kafka-go/protocol/describeconfigs"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

// MaxMessageBytes is the most that a record's key and value may hold together.
const MaxMessageBytes = 16 << 20

const (
	sizeSetting = "max.message.bytes"
	// A topic's limit applies to the framed batch, which is a little larger if the message does not compress.
	framingAllowance   = 64 << 10
	defaultReplication = -1
)

// EnsureTopic creates a topic that takes messages of MaxMessageBytes, with the broker's default replication.
// A topic that exists is left as it is, which needs no right to create one. It returns the number of partitions.
func (c *Client) EnsureTopic(ctx context.Context, topic string, partitions int) (actualPartitions int, err error) {
	created := false
	err = c.retry(ctx, func() error {
		leaders, err := c.leaders(ctx, topic)
		if err == nil && len(leaders[topic]) == 0 && !created {
			if err = c.createTopic(ctx, topic, partitions); err == nil {
				created = true
				leaders, err = c.leaders(ctx, topic)
			}
		}
		if err != nil {
			return err
		}
		if actualPartitions = len(leaders[topic]); actualPartitions == 0 || created && slices.Contains(leaders[topic], "") {
			return errNoLeader
		}
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("kafka: finding or creating topic %s: %w", topic, err)
	}
	return actualPartitions, nil
}

func (c *Client) createTopic(ctx context.Context, topic string, partitions int) error {
	cluster, address, err := c.askAny[*metadata.Response](ctx, &metadata.Request{TopicNames: []string{}})
	if err != nil {
		return err
	}
	for _, broker := range cluster.Brokers {
		if broker.NodeID == cluster.ControllerID {
			address = hostPort(broker.Host, broker.Port)
		}
	}
	response, err := c.ask[*createtopics.Response](ctx, address, &createtopics.Request{
		TimeoutMs: int32(requestTimeout.Milliseconds()),
		Topics: []createtopics.RequestTopic{{
			Name: topic, NumPartitions: int32(partitions), ReplicationFactor: defaultReplication,
			Configs: []createtopics.RequestConfig{{Name: sizeSetting, Value: strconv.Itoa(MaxMessageBytes + framingAllowance)}},
		}},
	})
	if err != nil {
		return err
	}
	for _, outcome := range response.Topics {
		err = refusal(outcome.ErrorCode, outcome.ErrorMessage)
	}
	switch {
	case errors.Is(err, kafka.TopicAlreadyExists):
		return nil
	case errors.Is(err, kafka.TopicAuthorizationFailed), errors.Is(err, kafka.ClusterAuthorizationFailed):
		return fmt.Errorf("%w; have it created, or grant this user Create on it", err)
	}
	return err
}

// CheckSizeLimit returns an error unless the topic takes messages of MaxMessageBytes.
func (c *Client) CheckSizeLimit(ctx context.Context, topic string) error {
	var limit int
	err := c.retry(ctx, func() (err error) {
		limit, err = c.sizeLimit(ctx, topic)
		return err
	})
	switch {
	case errors.Is(err, kafka.TopicAuthorizationFailed):
		return fmt.Errorf("kafka: reading %s of topic %s: %w; grant this user DescribeConfigs on it", sizeSetting, topic, err)
	case err != nil:
		return fmt.Errorf("kafka: reading %s of topic %s: %w", sizeSetting, topic, err)
	case limit < MaxMessageBytes:
		return fmt.Errorf("kafka: topic %s takes messages of only %d bytes; raise its %s to %d",
			topic, limit, sizeSetting, MaxMessageBytes)
	}
	return nil
}

func (c *Client) sizeLimit(ctx context.Context, topic string) (int, error) {
	response, _, err := c.askAny[*describeconfigs.Response](ctx, &describeconfigs.Request{
		Resources: []describeconfigs.RequestResource{{
			ResourceType: int8(kafka.ResourceTypeTopic), ResourceName: topic, ConfigNames: []string{sizeSetting},
		}},
	})
	if err != nil {
		return 0, err
	}
	for _, resource := range response.Resources {
		if err := refusal(resource.ErrorCode, ""); err != nil {
			return 0, err
		}
		for _, entry := range resource.ConfigEntries {
			if entry.ConfigName == sizeSetting {
				return strconv.Atoi(entry.ConfigValue)
			}
		}
	}
	return 0, errors.New("the broker does not report it")
}
